// The everyday commands of LaTeX's siunitx, which MathJax lacks. Their [options] are ignored.
const table = (text) => new Map(text.trim().split(/\s+/).map((pair) => pair.split("=")));

const PREFIXES = table(`
  yocto=y zepto=z atto=a femto=f pico=p nano=n micro=μ milli=m centi=c deci=d deca=da deka=da hecto=h kilo=k mega=M
  giga=G tera=T peta=P exa=E zetta=Z yotta=Y kibi=Ki mebi=Mi gibi=Gi tebi=Ti`);
const UNITS = table(String.raw`
  ampere=A candela=cd kelvin=K kilogram=kg gram=g metre=m meter=m mole=mol second=s becquerel=Bq coulomb=C farad=F
  gray=Gy hertz=Hz henry=H joule=J katal=kat lumen=lm lux=lx newton=N ohm=Ω pascal=Pa radian=rad siemens=S sievert=Sv
  steradian=sr tesla=T volt=V watt=W weber=Wb degreeCelsius=\text{°C} celsius=\text{°C} degree=\text{°}
  arcminute=\text{′} arcsecond=\text{″} astronomicalunit=au bel=B decibel=dB dalton=Da day=d hour=h minute=min
  electronvolt=eV hectare=ha litre=L liter=L neper=Np tonne=t percent=\% angstrom=\text{Å} bar=bar barn=b knot=kn
  atomicmassunit=u bit=bit byte=B molar=M`);
const POWERS_BEFORE = table("square=2 cubic=3");
const POWERS_AFTER = table("squared=2 cubed=3");
// \kg, \uL, \kohm and their like
const ABBREVIATION = /^(?:[fpnumcdhkMGT]?(?:[gmsAlLVWJNFHKCT]|mol|Hz|ohm|Pa|eV|Wh)|dB|mmHg)$/;
const UNIT_TOKEN = /\\(tothe|raiseto|of)\s*\{([^{}]*)\}|\\([a-zA-Z]+)|([\^_](?:\{[^{}]*\}|-?\w))|([.~\s])|(\\?[^])/g;

function unit(source) {
  const factors = [];
  let next = {}, isOpen = false;
  const add = (symbol) => {
    factors.push({ symbol: (next.prefix ?? "") + symbol, power: next.power, isInverse: next.isInverse });
    next = {};
  };
  for (const [token, command, argument, name, script, gap] of source.matchAll(UNIT_TOKEN)) {
    const last = factors.at(-1) ?? {}, wasOpen = isOpen;
    isOpen = false;
    if (gap) {
      isOpen = wasOpen && last.symbol.endsWith(" "); // this space only ends a name, as in \mu m
      continue;
    }
    if (name === "per") next.isInverse = true;
    else if (PREFIXES.has(name)) next.prefix = PREFIXES.get(name);
    else if (POWERS_BEFORE.has(name) || command === "raiseto") next.power = argument ?? POWERS_BEFORE.get(name);
    else if (POWERS_AFTER.has(name) || command === "tothe") last.power = argument ?? POWERS_AFTER.get(name);
    else if (command === "of") last.symbol += `_{${argument}}`;
    else if (UNITS.has(name)) add(UNITS.get(name));
    else if (name && ABBREVIATION.test(name)) add(name.replace(/^u/, "μ").replace("ohm", "Ω"));
    else {
      // Typed out, as in kg.m/s^2
      const literal = name ? `${token} ` : token.replace(/^\^(-\w)/, "^{$1}");
      if (factors.length && (wasOpen || script || token === "/")) last.symbol += literal;
      else add(literal);
      isOpen = true;
    }
  }
  if (next.prefix) add("");
  const raised = ({ symbol, power, isInverse }) =>
    power || isInverse ? `${symbol}^{${isInverse ? "-" : ""}${power ?? 1}}` : symbol;
  return String.raw`\mathrm{${factors.map(raised).join("\\,")}}`;
}

function digits(source) {
  const [whole, fraction] = source.split(/[.,]/);
  const grouped = (part, gaps) => (part.length > 4 ? part.replace(gaps, "\\,") : part);
  const mark = source.includes(",") ? "{,}" : ".";
  return grouped(whole || "0", /\B(?=(?:\d{3})+$)/g) + (fraction ? mark + grouped(fraction, /(?<=^(?:\d{3})+)\B/g) : "");
}

function number(source) {
  const [, value, exponent] = source.trim().match(/^([^]*?)(?:(?<![a-zA-Z])[eEdD]\s*\+?(-?\d+))?$/);
  const written = value.replace(/\d*[.,]?\d+/g, digits).replace("+-", "\\pm ").replace(/(?<=[\d\s])x/g, "\\times ");
  if (!exponent) return written;
  const factor = written.includes("\\pm") ? `(${written})` : written;
  return `${factor}${/\d/.test(value) ? "\\times" : ""}10^{${Number(exponent)}}`;
}

function quantity(value, units) {
  const isAngle = /^\s*\\(?:degree|arcminute|arcsecond)\s*$/.test(units), written = number(value);
  const isUncertain = /\d.*\\pm/.test(written) && !written.startsWith("(");
  return (isUncertain ? `(${written})` : written) + (isAngle ? "" : "\\,") + unit(units);
}

const angle = (source) =>
  source.split(";").map((part, index) => part.trim() && `${number(part)}\\text{${"°′″"[index]}}`).join("");
// A dash and commas, where siunitx has English words.
const range = (ends) => ends.join("\\text{–}");
const list = (source, write) => source.split(";").map(write).join(",\\ ");

const SIUNITX = {};
for (const [names, count, write] of [
  ["num", 1, number],
  ["si unit", 1, unit],
  ["SI qty", 2, quantity],
  ["ang", 1, angle],
  ["numrange", 2, (from, to) => range([number(from), number(to)])],
  ["SIrange qtyrange", 3, (from, to, units) => range([quantity(from, units), quantity(to, units)])],
  ["numlist numproduct", 1, (values) => list(values, number)],
  ["SIlist qtylist", 2, (values, units) => list(values, (value) => quantity(value, units))],
  ["sisetup", 1, () => ""],
]) {
  for (const name of names.split(" ")) SIUNITX[name] = ["Expand", count, write];
}
