// Puts the rows of an ARIA grid in the order in which they are seen.

/* exported readGrid */

/**
 * @typedef {object} Grid
 * @property {{parts: Element[], cells: Element[], spans: number[]}[]} rows A row has a part for each group of pinned columns.
 * @property {Undrawn[]} undrawn
 */

/** @typedef {{what: "rows" | "columns" | "lines" | "painted", shown: number, total: number}} Undrawn A total of 0 is unknown. */

/**
 * Returns null for any other element. A real table keeps its own order, and so has no rows here.
 * @param {Element} grid
 * @param {(node: Element) => boolean} isShown
 * @returns {Grid | null}
 */
function readGrid(grid, isShown) {
  const GRID = "[role=grid], [role=treegrid], [role=table], table";
  const CELL = "[role=gridcell], [role=cell], [role=columnheader], [role=rowheader], td, th";
  const ROW = "[role=row], tr";
  if (!grid.matches(GRID) || (grid.localName === "table" && !grid.ariaRowCount) || !isShown(grid)) return null;

  const parts = Array.from(grid.querySelectorAll(ROW)).filter((row) => row.closest(GRID) === grid && isShown(row));
  const isIndexed = parts.every((row) => row.ariaRowIndex);
  const placeOf = (/** @type {Element} */ row) => (isIndexed ? Number(row.ariaRowIndex) : Math.round(row.getBoundingClientRect().top));
  const across = getComputedStyle(grid).direction === "rtl" ? -1 : 1;
  const columnOf = (/** @type {Element} */ cell) => Number(cell.ariaColIndex) || across * cell.getBoundingClientRect().left;
  const cellsOf = (/** @type {Element} */ row) => Array.from(row.querySelectorAll(CELL)).filter((cell) => cell.closest(ROW) === row && !row.contains(cell.parentElement?.closest(CELL) ?? null) && isShown(cell));
  // Rows that are laid out by their cells have no place of their own.
  const isPlaced = isIndexed || parts.every((row) => row.getClientRects().length > 0);
  const rows = [...Map.groupBy(parts, isPlaced ? placeOf : (_, index) => index)]
    .sort(([a], [b]) => a - b)
    .map(([, same]) => {
      const byPart = same.map(cellsOf);
      const cells = byPart.flat();
      const isAlike = cells.every((cell) => cell.ariaColIndex) || cells.every((cell) => !cell.ariaColIndex);
      return { parts: same.filter((_, i) => byPart[i].length > 0), cells: isAlike && (same.length > 1 || isIndexed) ? cells.sort((a, b) => columnOf(a) - columnOf(b)) : cells };
    })
    .filter(({ cells }) => cells.length > 0);

  const widest = rows.reduce((most, { cells }) => (cells.length > most.length ? cells : most), /** @type {Element[]} */ ([]));
  const middles = widest.map((cell) => cell.getBoundingClientRect()).map(({ left, width }) => left + width / 2);
  /** A group's header, or a merged cell, lies over several columns. */
  const spanOf = (/** @type {Element} */ cell) => {
    const { left, right } = cell.getBoundingClientRect();
    return Math.max(middles.filter((middle) => left < middle && middle < right).length, 1);
  };
  const spanned = rows.map((row) => ({ ...row, spans: row.cells.map((cell) => (row.cells.length < widest.length ? spanOf(cell) : 1)) }));

  const headers = rows.filter(({ cells }) => cells.some((cell) => cell.matches("[role=columnheader], thead th"))).length;
  const [rowCount, columnCount] = [Number(grid.ariaRowCount), Number(grid.ariaColCount)];
  const columns = widest.length;
  /** @type {Undrawn[]} */
  const undrawn = [];
  // A list that does not count its rows still keeps room for them.
  const body = rows.length > headers + 3 ? rows.at(-1)?.parts[0] : undefined;
  const keepsRoom = !rowCount && body?.parentElement && body.clientHeight > 0 && body.parentElement.clientHeight > (1.5 * rows.length + 5) * Math.max(...rows.slice(-50).map((row) => row.parts[0].clientHeight)) && body.parentElement.clientHeight > grid.clientHeight;
  if (rowCount > rows.length || rowCount < 0 || keepsRoom) undrawn.push({ what: "rows", shown: rows.length - headers, total: Math.max(rowCount - headers, 0) });
  if (columnCount > columns && columns > 0) undrawn.push({ what: "columns", shown: columns, total: columnCount });
  return { rows: parts.some((row) => row.localName === "tr") ? [] : spanned, undrawn };
}
