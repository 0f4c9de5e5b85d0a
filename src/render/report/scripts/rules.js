// A code's rules, as digits and in words.
import { census } from "./census.js";
import { counted } from "./dom.js";

// Null for a game that is no hexadecimal code.
export function parseRules(code) {
  if (census.ids.has(code)) return null;
  const unequal = code === "grundy";
  const [head, tail] = (unequal ? "4" : code)
    .replace(/[.\]]/g, "")
    .split("[")
    .concat("")
    .map((digits) => Array.from(digits, (digit) => parseInt(digit, 16)));
  const digit = (take) => (take < head.length ? head[take] : (tail[(take - head.length) % tail.length] ?? 0));
  return { head, tail, unequal, digit };
}

export function rulesInWords({ head, tail, unequal }) {
  if (unequal) return ["split a heap into two heaps of different sizes"];
  const leaving = (digit) => {
    const ways = ["nothing", "one heap", "two heaps", "three heaps"].filter((_, parts) => (digit >> parts) & 1);
    return new Intl.ListFormat("en-GB", { type: "disjunction" }).format(ways);
  };
  const once = (digit, take) => {
    if (take === 0) return `split a heap into ${leaving(digit)}, taking nothing`;
    if (digit === 1) return `take a whole heap of ${counted(take, "counter")}`;
    return `take ${counted(take, "counter")} from a heap, leaving ${leaving(digit)}`;
  };
  const repeated = (digit, offset) => {
    const takes = [0, 1, 2].map((lap) => head.length + offset + lap * tail.length);
    return `take ${takes.join(", ")}, … counters from a heap, leaving ${leaving(digit)}`;
  };
  const sentences = (digits, say) => digits.flatMap((digit, index) => (digit ? [say(digit, index)] : []));
  const all = [...sentences(head, once), ...sentences(tail, repeated)];
  return all.length ? all : ["do nothing: this game has no moves"];
}
