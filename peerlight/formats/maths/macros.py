"""Commands that teachers bring from LaTeX's packages, KaTeX and Wikipedia, and that MathJax lacks."""


def _table(pairs: str, form: str = "{}") -> dict[str, str]:
    return {name: form.format(body) for name, _, body in (pair.partition("=") for pair in pairs.split())}


_CAPITALS = "Alpha=Α Beta=Β Epsilon=Ε Zeta=Ζ Eta=Η Iota=Ι Kappa=Κ Mu=Μ Nu=Ν Omicron=Ο Rho=Ρ Tau=Τ Chi=Χ"
_NUMBER_SETS = "N=N Z=Z Q=Q R=R C=C natnums=N reals=R Reals=R Complex=C"
_SIGNS = "AA=Å aa=å P=¶ copyright=© pounds=£ euro=€ rupee=₹ permil=‰ lq=‘ rq=’"
_FUNCTIONS = "ch=ch sh=sh th=th tg=tg ctg=ctg cotg=cotg arctg=arctg cosec=cosec sech=sech csch=csch sgn=sgn"
_RELATIONS = """
    nsubset=⊄ nsupset=⊅ notni=∌ nequiv=≢ eqdef=≝ questeq=≟ wedgeq=≙ coloneq=≔ eqcolon=≕ ratio=∶ nlesssim=≴ ngtrsim=≵
"""
_OTHER_NAMES = r"""
    bm=\boldsymbol mathbfit=\boldsymbol symbf=\boldsymbol bold=\mathbf mathds=\mathbb underbar=\underline
    providecommand=\newcommand dag=\dagger ddag=\ddagger empty=\emptyset exist=\exists infin=\infty alef=\aleph
    alefsym=\aleph real=\Re image=\Im isin=\in sub=\subset sube=\subseteq supe=\supseteq plusmn=\pm sdot=\cdot
    lang=\langle rang=\rangle lparen=( rparen=) llbracket=⟦ rrbracket=⟧ larr=\leftarrow rarr=\rightarrow
    lrarr=\leftrightarrow harr=\leftrightarrow uarr=\uparrow darr=\downarrow lArr=\Leftarrow rArr=\Rightarrow
    lrArr=\Leftrightarrow hArr=\Leftrightarrow hearts=\heartsuit diamonds=\diamondsuit spades=\spadesuit
    clubs=\clubsuit medspace=\: thickspace=\; oiint=\mathop{∯}\nolimits oiiint=\mathop{∰}\nolimits
    argmin=\operatorname*{arg\,min} argmax=\operatorname*{arg\,max} relax= protect= centering= dd=\mathrm{d}
"""
_WITH_ARGUMENTS = r"""
    ensuremath={#1} emph=\textit{#1} slashed=\not{#1}
    abs=\left|#1\right| norm=\left\|#1\right\| nicefrac={#1}/{#2} sfrac={#1}/{#2}
    dv=\frac{\mathrm{d}#1}{\mathrm{d}#2} pdv=\frac{\partial#1}{\partial#2}
    textsuperscript={}^{\text{#1}} textsubscript={}_{\text{#1}}
"""
# mhchem builds these from overlapping pieces, which fit only in MathJax's own fonts.
_CHEMISTRY = r"""
    longrightleftharpoons=\rightleftharpoons longleftrightarrows=\rightleftarrows
    longRightleftharpoons=\mathrel{⥂} longLeftrightharpoons=\mathrel{⥃} tripledash={┄}
"""

MACROS = (
    _table(_CAPITALS, r"\mathrm{{{}}}")
    | _table(_NUMBER_SETS, r"\mathbb{{{}}}")
    | _table(_SIGNS, r"\text{{{}}}")
    | _table(_FUNCTIONS, r"\operatorname{{{}}}")
    | _table(_RELATIONS, r"\mathrel{{{}}}")
    | _table(_OTHER_NAMES + _WITH_ARGUMENTS + _CHEMISTRY)
)
