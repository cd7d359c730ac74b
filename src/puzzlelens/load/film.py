"""Film files -> upright frames, at the times that the file gives them.

Packets are read in order and handed to a decoder of their own. Nothing seeks, so every container
costs the same, and a worker needs no file.
"""

import hashlib
import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, groupby, pairwise
from typing import Any, NamedTuple

import cv2
import numpy as np

from puzzlelens.core import limits
from puzzlelens.core.errors import InputError
from puzzlelens.core.geometry import Array, Page
from puzzlelens.load.folders import Opener, Reopened

LONGEST_SIDE = 2560  # pixels: larger frames are reduced
STRETCH_SECONDS, STRETCH_BYTES = 20, 24 * 2**20
PAUSE_SECONDS = 0.3  # a frame that stays so long, as in a screen recording, is always sampled
LOST_SECONDS = 1.0  # that may be missing before a film is called damaged
RESTART_SECONDS = 5  # a clock that goes back so far has started again, as in joined recordings
# Video containers only: a playlist could make FFmpeg open other files and addresses.
_OPTIONS = {
    "format_whitelist": "asf,avi,bink,dhav,dv,flv,gxf,ivf,matroska,mov,mpeg,mpegts,mxf,nsv,nut,"
    "nuv,ogg,rm,swf,wtv,yuv4mpegpipe",
    "protocol_whitelist": "none",
}
_SETTINGS = ("width", "height", "pix_fmt", "codec_tag", "bits_per_coded_sample")
_FULL_RANGE, _BLACK, _GAIN = 2, 16, 255 / 219  # most films keep their greys from 16 to 235
_FRESH_KEYS = "mpeg2video", "mpeg4", "vp8", "wmv2"  # after a key frame, none needs an earlier one
_DAMAGED = "The film is damaged, has no pictures, or was cut short before its index; copy it again."


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def _opened(opener: Opener) -> Any:
    import av

    lenient: Any = {"metadata_errors": "ignore"} if av.__version__ < "19" else {}  # 19 always is
    with suppress(av.FFmpegError):
        file = av.open(Reopened(opener), container_options=_OPTIONS, buffer_size=2**18, **lenient)
        if (video := file.streams.best("video")) and video.codec_context:
            return file, video
    raise InputError(_DAMAGED)


def is_film(head: bytes, opener: Opener) -> bool:
    """By its sign, even if it is broken, or else as FFmpeg finds. Rule out HEIC and AVIF first."""
    with suppress(InputError):
        signed = head[4:8] in (b"ftyp", b"moov", b"mdat") or head[:4] == b"\x1a\x45\xdf\xa3"
        return signed or ((b"\0" in head or head[:4] == b"YUV4") and bool(_opened(opener)))
    return False


class Packet(NamedTuple):
    time: float  # NaN if it is trimmed off, and only there for others to be decoded from
    is_key: bool
    data: bytes
    header: bytes | None  # the codec's, which may change within an edited film


class Stretch(NamedTuple):
    start: float  # seconds
    last: float  # the time of its last frame


@dataclass(frozen=True)
class Part:
    """A stretch of a film with its own bytes, which a worker anywhere can decode."""

    stretch: Stretch
    packets: list[Packet]
    codec: str
    settings: dict[str, Any]
    turns: int  # quarters, anticlockwise
    pixel_aspect: float

    @property
    def digest(self) -> str:
        hashed = hashlib.sha256(repr(replace(self, packets=[])).encode())
        for packet in self.packets:
            hashed.update(repr(packet._replace(data=b"")).encode() + packet.data)
        return hashed.hexdigest()

    @property
    def shown(self) -> dict[int, float]:
        """The times of its frames, rising, by their packets' numbers."""
        (start, last), packets = self.stretch, enumerate(self.packets)
        pairs = sorted((each.time, at) for at, each in packets if start <= each.time <= last)
        return {at: time for time, at in pairs}

    def frames(self, skips: Mapping[int, str]) -> Iterator[tuple[int, Any]]:
        """By their packets' numbers. Unless `skips` says otherwise, only those that others need."""
        import av

        decoder: Any = av.CodecContext.create(self.codec, "r")
        decoder.extradata, decoder.thread_count = self.packets[0].header, 1
        for name, value in self.settings.items():
            setattr(decoder, name, value)
        sound = 0.0  # from this packet on: damage smears old frames into new until a key frame
        for at, packet in enumerate([*self.packets, None]):  # None drains the decoder
            # Decoders read past a packet's end, and only one that FFmpeg makes has zeros there.
            coded: Any = packet and av.Packet(len(packet.data))
            if packet:
                coded.update(packet.data)
                coded.pts, decoder.skip_frame = at, skips.get(at, "NONREF")
                sound = min(sound, at) if packet.is_key else sound
            try:
                for frame in decoder.decode(coded):
                    sound = math.inf if frame.is_corrupt and frame.pts >= sound else sound
                    yield from [(frame.pts, frame)] if frame.pts >= sound else ()
            except av.FFmpegError:
                sound = math.inf

    def page(self, frame: Any) -> Page:
        full = round(frame.width * self.pixel_aspect), frame.height
        width, height = (math.ceil(side * min(1, LONGEST_SIDE / max(full))) for side in full)
        small = partial(frame.reformat, width, height, interpolation="AREA", threads=1)
        yuv = small("yuv420p")  # as a rule the frame itself, so grey costs no conversion
        grey: Array = np.frombuffer(yuv.planes[0], np.uint8).reshape(height, -1)[:, :width]
        if yuv.color_range != _FULL_RANGE:
            grey = cv2.addWeighted(grey, _GAIN, grey, 0, -_BLACK * _GAIN)

        def upright(pixels: Array) -> Array:
            return np.ascontiguousarray(np.rot90(pixels, self.turns))

        size = full[::-1] if self.turns % 2 else full
        return Page(upright(grey), lambda: upright(small("rgb24").to_ndarray()), full_size=size)

    def samples(self, interval: float) -> Iterator[tuple[float, Page]]:
        """Frames about `interval` seconds apart. Damage is raised after the last good one."""
        times, lost, due = self.shown, self.shown, -math.inf
        stays = {at: times[after] - times[at] for at, after in pairwise(times)}
        skips = {at: "DEFAULT" for at in times if stays.get(at, 1) > interval / 2}
        # With no frames out of order, the last few before a key frame lead nowhere.
        key = math.inf
        for at in (
            reversed(times) if self.codec in _FRESH_KEYS and [*times] == sorted(times) else ()
        ):
            key = times[at] if self.packets[at].is_key else math.inf if at in skips else key
            skips.setdefault(at, "NONKEY" if key - times[at] < interval else "NONREF")
        for at, frame in self.frames(skips):
            time = lost.pop(at, math.nan)
            if time >= due or stays.get(at, 0) > PAUSE_SECONDS:
                due = time + interval
                yield time, self.page(frame)
        for run in ([*run] for is_lost, run in groupby(times, lost.__contains__) if is_lost):
            first, last = times[run[0]], times[run[-1]] + stays.get(run[-1], 0)
            if last - first > LOST_SECONDS or len(run) == len(times):
                span = f"from {clock(first)} to {clock(last)}"
                raise InputError(f"The film is damaged {span}; copy it again.")


class Film:
    def __init__(self, opener: Opener) -> None:
        self._opener, self._shortfall = opener, 0.0  # seconds that the file claims and lacks
        self._stretches: list[Stretch] = []
        self._coming: Iterator[Part] = iter(())

    @property
    def seconds(self) -> float:
        return self.stretches()[-1].last

    @property
    def is_cut_short(self) -> bool:
        return bool(self.stretches()) and self._shortfall > LOST_SECONDS

    def _packets(self) -> Iterator[Packet]:
        import av

        file, video = _opened(self._opener)
        # Only MP4 and MOV state the picture's own length. Elsewhere sound may outlast it.
        own = "mov" in file.format.name and video.duration
        stated = float(own * video.time_base) if own else (file.duration or 0) / av.time_base
        header, time, shift, reached = video.codec_context.extradata, 0.0, 0.0, 0.0
        with file, suppress(av.FFmpegError):
            for each in file.demux([video] if own else [*file.streams]):
                stamp, tick = each.dts if each.pts is None else each.pts, float(each.time_base)
                reached = max(reached, ((stamp or 0) + (each.duration or 0)) * tick)
                if each.stream is not video or not each.size:
                    continue
                if each.has_sidedata("new_extradata"):
                    header = bytes(each.get_sidedata("new_extradata"))
                if stamp is not None and not each.is_discard:
                    now = (stamp - (video.start_time or 0)) * tick
                    shift = time - now + 0.1 if now + shift < time - RESTART_SECONDS else shift
                    time = round(now + shift, 4)
                if time > (most := limits.MAX_FILM_SECONDS):
                    raise InputError(f"The film is past the limit of {most // 60} minutes.")
                shown = math.nan if each.is_discard else time
                yield Packet(shown, each.is_keyframe, bytes(each), header)
        self._shortfall = stated - reached

    def _parts(self, seconds: float) -> Iterator[Part]:
        """Cut at key frames. Frames shown just before one may be stored after it, and need both."""
        import av

        file, video = _opened(self._opener)
        codec, turns, aspect = video.codec_context, 0, float(video.sample_aspect_ratio or 1)
        if codec.width * codec.height > (most := limits.MAX_FILM_PIXELS):
            raise InputError(f"The film's frames are past the limit of {most // 10**6} megapixels.")
        name, given = (
            codec.name,
            {key: value for key in _SETTINGS if (value := getattr(codec, key))},
        )
        with file, suppress(av.FFmpegError, StopIteration):
            turns = round(next(file.decode(video)).rotation / 90) % 4
        held: list[Packet] = []
        start, end, cut, size = 0.0, math.inf, 0, 0  # `cut` is the key frame that begins the next
        for packet in chain(self._packets(), [None]):
            if not packet or packet.time > end:
                end = end if packet else math.inf
                if times := [each.time for each in held if start <= each.time < end]:
                    yield Part(Stretch(min(times), max(times)), held, name, given, turns, aspect)
                start, end, held, size = end, math.inf, held[cut:], 0
            if packet:
                full = size > STRETCH_BYTES or (held and packet.header != held[0].header)
                if packet.is_key and end > packet.time > start + (0 if full else seconds):
                    end, cut = packet.time, len(held)
                held.append(packet)
                limits.check_file_size(size := size + len(packet.data))

    def stretches(self) -> list[Stretch]:
        """They depend on the film alone, so that a cached one fits any later run."""
        self._stretches = self._stretches or [part.stretch for part in self._parts(STRETCH_SECONDS)]
        if not self._stretches:
            raise InputError(_DAMAGED)
        return self._stretches

    def part(self, stretch: Stretch) -> Part:
        """Asked for in rising order, all of them cost one pass through the file."""
        for parts in (self._coming, self._parts(STRETCH_SECONDS)):
            if part := next((each for each in parts if each.stretch == stretch), None):
                self._coming = parts if stretch.last < self.seconds else iter(())
                return part
        raise InputError("The film has changed since it was opened.")

    def samples(self, interval: float) -> Iterator[tuple[float, Page]]:
        """Of all that can be decoded."""
        for part in map(self.part, self.stretches()):
            with suppress(InputError):
                yield from part.samples(interval)

    def frame(self, time: float = 0) -> Array:
        return next(self.frames([time]))

    def frames(self, times: Iterable[float]) -> Iterator[Array]:
        """RGB, at times that rise."""
        wanted = list(times)
        for part in self._parts(0):
            shown, last = part.shown, part.stretch.last
            due = [next(at for at in shown if shown[at] >= time) for time in wanted if time <= last]
            frames = part.frames(dict.fromkeys(due, "DEFAULT"))
            while due and (found := next((f for at, f in frames if at == due[0]), None)):
                for _ in range(due.count(due[0])):
                    del due[0], wanted[0]
                    yield part.page(found).colour
            if due or not wanted:
                break
        if wanted:
            raise InputError(f"The film has no frame at {clock(wanted[0])}; is it damaged?")
