"""The kinds of puzzle. A reading belongs to the first one that it fits."""

from puzzlelens.kinds.gap import GAP
from puzzlelens.kinds.sudoku import SUDOKU
from puzzlelens.kinds.wordsearch import WORD_SEARCH

KINDS = {kind.name: kind for kind in (GAP, SUDOKU, WORD_SEARCH)}
