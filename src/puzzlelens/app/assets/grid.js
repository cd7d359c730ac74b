// The reading as an editable grid: a text box for each letter or digit, a menu for each shape.
const make = (tag, className = "") => Object.assign(document.createElement(tag), { className });
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

function build(data, root) {
  const cols = data.grid[0].length;
  const grid = make("div", "grid");
  grid.style.gridTemplateColumns = `repeat(${cols}, minmax(14px, ${data.choices ? 64 : 40}px))`;
  const fields = data.grid.map((row, r) =>
    row.map((_, c) => {
      const cell = grid.appendChild(make("div", "cell"));
      if (data.box) cell.classList.toggle("shaded", (((r / data.box[0]) | 0) + ((c / data.box[1]) | 0)) % 2 === 1);
      if (data.choices) cell.append(make("span"));
      const field = cell.appendChild(make(data.choices ? "select" : "input"));
      field.setAttribute("aria-label", `row ${r + 1}, column ${c + 1}`);
      for (const [name, label] of data.choices ?? []) field.add(new Option(label, name));
      if (!data.choices) {
        field.inputMode = data.box ? "numeric" : "text";
        field.onfocus = () => field.select();
        field.onkeydown = ({ key }) => ARROWS[key] && fields[r + ARROWS[key][0]]?.[c + ARROWS[key][1]]?.focus();
      }
      return field;
    }),
  );
  root.querySelector(".scroll")?.remove();
  const scroll = root.appendChild(make("div", "scroll"));
  scroll.append(grid);
  return Object.assign(scroll, { fields });
}

export default function ({ data, parentElement, setStateValue }) {
  const scroll = parentElement.querySelector(".scroll") ?? build(data, parentElement);
  const marked = (cells, r, c) => cells.some(([row, col]) => row === r && col === c);
  scroll.edits ??= Object.fromEntries(data.edited.map(([r, c]) => [`${r},${c}`, data.grid[r][c]]));
  scroll.fields.forEach((row, r) =>
    row.forEach((field, c) => {
      const symbol = scroll.edits[`${r},${c}`] ?? data.grid[r][c];
      const cell = field.parentElement;
      cell.classList.toggle("doubtful", marked(data.doubtful, r, c));
      cell.classList.toggle("edited", marked(data.edited, r, c));
      field.value = symbol === "." && !data.choices ? "" : symbol;
      if (data.choices) {
        const tile = data.tiles[symbol];
        const sign = symbol === "." ? "" : (data.signs[symbol.split("-").pop()] ?? symbol);
        cell.firstChild.style.backgroundImage = tile ? `url(${tile})` : "";
        cell.firstChild.textContent = tile ? "" : sign;
        cell.firstChild.className = sign.length > 2 ? "name" : "";
      }
      field.oninput = (event) => {
        const typed = data.choices ? field.value : [...(event.data ?? field.value).trim()].pop();
        const value = data.choices ? typed : (typed?.toLocaleUpperCase() ?? ".");
        if (value === "?") // there is one ?, so it moves
          scroll.fields.forEach((line, y) => line.forEach((other, x) => other.value === "?" && (scroll.edits[`${y},${x}`] = ".")));
        scroll.edits[`${r},${c}`] = value;
        setStateValue("edits", { ...scroll.edits });
      };
    }),
  );
}
