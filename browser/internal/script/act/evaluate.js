// Runs a caller's script.

/* exported evaluate */

/**
 * Runs an expression, a function, statements, or the body of a function.
 * @type {(source: string, element: Element | undefined) => Promise<unknown>}
 */
async function run(source, element) {
  const AsyncFunction = /** @type {FunctionConstructor} */ (run.constructor);
  const compile = (/** @type {string} */ body) => {
    try {
      return new AsyncFunction(body);
    } catch {
      return null;
    }
  };
  const expression = compile(`return (${source.replace(/;\s*$/, "")}\n)`);
  // A static block allows neither return nor await, and nor does eval.
  const isScript = !expression && compile(`(class { static {${source}\n} })`);
  // eslint-disable-next-line no-eval -- Running the caller's script is the point.
  const value = await (isScript ? window.eval(source) : (expression ?? new AsyncFunction(source))());
  return typeof value === "function" ? value(element) : value;
}

/**
 * Writes as JSON also what JSON has no form for.
 * @param {unknown} result
 */
function toJSON(result) {
  /** @type {unknown[]} */
  const path = [];
  return JSON.stringify(result ?? null, function (_, value) {
    if (typeof value === "bigint" || value instanceof Error || value instanceof RegExp) return String(value);
    if (typeof value !== "object" || value === null) return value;
    if (value instanceof Node) return `<${value.nodeName.toLowerCase()}>`;
    if (value === window) return "[Window]";
    path.length = path.indexOf(this) + 1;
    if (path.includes(value)) return "[Circular]";
    const isList = value instanceof Set || value instanceof Map || value instanceof NodeList || value instanceof HTMLCollection;
    const written = isList ? [...value] : value;
    path.push(...new Set([value, written]));
    return written;
  });
}

/**
 * @param {Element} element
 * @param {{source: string, hasTarget: boolean, asCondition: boolean, longest: number}} request
 */
async function evaluate(element, { source, hasTarget, asCondition, longest }) {
  try {
    const value = await run(source, hasTarget ? element : undefined);
    return { json: (toJSON(asCondition ? Boolean(value) : value) ?? "null").slice(0, longest) };
  } catch (error) {
    return { thrown: String(error).slice(0, longest) || "an empty error" };
  }
}
