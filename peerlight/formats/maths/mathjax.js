// Runs under QuickJS, after MathJax's components and siunitx.js. See engine.py.
const { TeX } = MathJax._.input.tex_ts;
const { Configuration } = MathJax._.input.tex.Configuration;
const { CommandMap } = MathJax._.input.tex.SymbolMap;
const { SerializedMmlVisitor } = MathJax._.core.MmlTree.SerializedMmlVisitor;
const { MmlFactory } = MathJax._.core.MmlTree.MmlFactory;
const ParseUtil = MathJax._.input.tex.ParseUtil.default;
const BaseMethods = MathJax._.input.tex.base.BaseMethods.default;

// MathJax keeps what these define or set, so a formula that has one gets a parser of its own.
const LEAVES_A_TRACE = /\\(?:[gex]?def|let|new|renew|provide|New|Declare|mathtoolsset|usetagform|unicode)/;

let packages, kept;

function start(extensions, macros) {
  const commands = { ...SIUNITX, require: ["Expand", 1, () => ""] };
  for (const [name, body] of Object.entries(JSON.parse(macros))) {
    commands[name] = ["Macro", body, Math.max(0, ...(body.match(/(?<=#)\d/g) ?? []))];
  }
  new CommandMap("peerlight", commands, { Macro: BaseMethods.Macro, Expand: expand });
  Configuration.create("peerlight", { handler: { macro: ["peerlight"] }, priority: 1 });
  packages = ["base", ...JSON.parse(extensions), "peerlight"];
}

/** Replaces a command with the TeX that `write` makes of its arguments. */
function expand(parser, name, count, write) {
  parser.GetBrackets(name);
  const tex = write(...Array.from({ length: count }, () => parser.GetArgument(name)));
  parser.string = ParseUtil.addArgs(parser, `{${tex}}`, parser.string.slice(parser.i));
  parser.i = 0;
}

const compile = (parser, math, display) => {
  parser.reset();
  return parser.compile({ math, display, inputData: {}, state: () => 0 }, null);
};

function newParser(macros) {
  const parser = new TeX({
    packages,
    maxBuffer: 64 * 1024,
    formatError: (_, error) => { throw new SyntaxError(error.message); },
  });
  parser.setMmlFactory(new MmlFactory());
  for (const definitions of macros.split("\0").filter(Boolean)) {
    try {
      compile(parser, definitions, true);
    } catch (error) {
      // A page's faulty definition spoils only the formulas that need it.
      if (!(error instanceof SyntaxError)) throw error;
    }
  }
  return parser;
}

function toMathML(tex, display, macros) {
  const isShared = !LEAVES_A_TRACE.test(tex);
  if (isShared && kept?.macros !== macros) kept = { macros, parser: newParser(macros) };
  return new SerializedMmlVisitor().visitTree(compile(isShared ? kept.parser : newParser(macros), tex, display));
}
