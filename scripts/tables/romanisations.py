"""How names from Hong Kong and Taiwan spell a character: 荣 is Wing in Cantonese, and Jung in Wade-Giles.

Neither spelling is strict in practice, so each initial and final has all the forms that are in common use.
"""

import re
from itertools import product


def _rules(text: str) -> dict[str, list[str]]:
    return {sound: spellings.split(",") for sound, spellings in (rule.split("=") for rule in text.split())}


# From Jyutping to the spellings of Hong Kong's government and of older firms. What is not listed stays as it is.
_CANTONESE_INITIALS = _rules("b=p,b d=t,d g=k,g gw=kw,k kw=kw,k z=ch,ts c=ch,ts s=s,sh j=y")
_CANTONESE_FINALS = _rules(
    "aa=a,ah aai=ai aau=au aam=am aan=an aang=ang aap=ap aat=at aak=ak ai=ai,ei au=au,ow am=am,um an=an,un ap=ap,up "
    "at=at,ut ak=ak,uck ei=ei,ee,i i=i,ee,ze iu=iu,io ik=ik,ick o=o,or oi=oi,oy ou=o,ou ok=ok,ock u=u,oo un=un,oon "
    "ung=ung,oong uk=uk,ook oeng=eung oek=euk eoi=ui eon=un eot=ut yu=u,ue yun=uen yut=uet"
)
# From pinyin to Wade-Giles without its apostrophes, and to the postal spellings, such as Tsing and Kiang.
_MANDARIN_INITIALS = _rules("b=b,p d=d,t g=g,k j=j,ch,ts,k q=ch,ts x=x,hs,s,sh zh=ch,jh z=z,ts,tz c=ts r=r,j")
_MANDARIN_FINALS = _rules(
    "ian=ian,ien ong=ong,ung iong=iong,iung ie=ie,ieh ue=ue,ueh uo=uo,o ui=ui,uei v=u,yu ve=ue,ueh"
)
_MANDARIN_SYLLABLES = _rules(
    "zhi=chi,chih chi=chi,chih shi=shi,shih ri=ri,jih zi=zi,tzu,tze ci=tzu,tsz si=si,szu,sze er=er,erh yan=yan,yen "
    "ye=ye,yeh you=you,yu ge=ge,ko ke=ke,ko he=he,ho le=le,lo hua=hua,hwa huang=huang,hwang guang=guang,kuang,kwang "
    "li=li,lee yi=yi,yih de=de,te,teh fu=fu,foo"
)
_INITIAL = re.compile("ng(?=[aeiou])|[zcs]h|[gk]w|[^aeiouvy]|y(?!u[nt]?$)|")


def _spell(syllable: str, initials: dict[str, list[str]], finals: dict[str, list[str]]) -> list[str]:
    initial = _INITIAL.match(syllable)[0]
    final = syllable[len(initial) :]
    return ["".join(parts) for parts in product(initials.get(initial, [initial]), finals.get(final, [final]))]


def spellings(pinyin: str, jyutping: str) -> set[str]:
    """Of one character, from its readings without tones. `jyutping` may be empty."""
    mandarin = _MANDARIN_SYLLABLES.get(pinyin) or _spell(pinyin, _MANDARIN_INITIALS, _MANDARIN_FINALS)
    cantonese = _spell(jyutping, _CANTONESE_INITIALS, _CANTONESE_FINALS)
    return {spelling for spelling in (pinyin, *mandarin, *cantonese) if len(spelling) > 1 and spelling.isascii()}
