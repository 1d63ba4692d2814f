// A JavaScript number would round a bigint and turn 120.50 into 120.5, so numbers are kept as the server wrote them.
// A browser without JSON.rawJSON gets plain numbers.

export function parse(json) {
  return JSON.parse(json, (name, value, context) =>
    typeof value === "number" && JSON.rawJSON ? JSON.rawJSON(context.source) : value);
}

export function isNumber(value) {
  return typeof value === "number" || Boolean(JSON.isRawJSON?.(value));
}

export function text(value) {
  if (value === null || value === undefined) {
    return "NULL";
  }
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** With thousands separators. It is formatted from its text, so no digit before the rounding is lost. */
export function grouped(number, decimals) {
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return new Intl.NumberFormat("en", digits).format(text(number));
}

export function same(a, b) {
  return JSON.stringify(a) === JSON.stringify(b);
}

export function compare(a, b) {
  return isNumber(a) && isNumber(b) ? Number(text(a)) - Number(text(b)) : text(a).localeCompare(text(b));
}
