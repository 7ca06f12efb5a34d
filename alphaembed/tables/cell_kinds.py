"""What kind of cell a text is, going by its words: a header, an organisation's name, or a value such as a date.

Each Chinese pattern accepts simplified and traditional characters, as in 名[称稱].
"""

import re
import unicodedata

# Words for a party to a deal, such as 供应商 (supplier) and 客户 (customer).
_PARTY = (
    "企[业業]|公司|供[应應货貨]商|供方|[单單]位|客[户戶]|客商|[机機][构構]|[组組][织織]|[厂廠][商家]|商[户戶家]|[经經][销銷]商"
    "|[医醫]院|[学學]校|[纳納][税稅]人|[收付]款(?:人|方|[单單]位)|[销銷购購][售买買]?方|往[来來][单單]位"
)
_ENGLISH_PARTY = "company|enterprise|supplier|vendor|customer|client|organi[sz]ation|org|firm|merchant|payee|payer"
_NAME = "名[称稱字]|全[称稱]|名"

# The next four match the whole of a header's `meaning`.
# These head the other party in a bank statement: 对方户名, counterparty.
COUNTERPARTY_HEADER = re.compile(
    f"(?:交易)?[对對][方手]方?(?:[户戶]名|[账賬帐帳][户戶]名[称稱]?|[单單]位|公司)?(?:{_NAME})?|counterparty(?:name)?"
)
# These certainly head organisations' names: 供应商名称, company.
COMPANY_HEADER = re.compile(
    rf"(?:{_ENGLISH_PARTY})(?:name)?|query|(?:{_PARTY})(?:{_NAME})|{COUNTERPARTY_HEADER.pattern}"
)
# These may head something else, such as people's names or suppliers' codes: name, 供应商.
GENERIC_HEADER = re.compile(f"names?|名[称稱]|全[称稱]|[户戶]名|{_PARTY}")
# These are data as often as headers: a column of roles holds 客户 and 供应商.
BARE_PARTY = re.compile(f"{_ENGLISH_PARTY}|[户戶]名|{_PARTY}")
# A header that contains one of these is over organisations that are not the list's subject: a bank, a parent, a former
# name, or one of this program's own results.
SIDE_HEADER = re.compile(
    "[开開][户戶]|[银銀]行|所[属屬]|上[级級]|母公司|[别別]名|[简簡][称稱]|曾用|原名|英文|[备備][注註]|摘要|地址"
    "|bank|parent|alias|former|short|english|note|remark|address|^(?:match|nearest|rival|headoffice|decision|why)"
)

# Headers of any column, by how they start (是否…), how they end (…日期), or the whole word.
_ANY_HEADER = re.compile(
    r"^(?:所[属屬在]|是否|[开開][户戶]|[收付]款|上[级級]|[对對]方|本[方期月年]|期[初末]|[关關][联聯]|[签簽][约約]).{0,5}$"
    r"|^.{0,10}(?:名[称稱字]|[全简簡][称稱]|[户戶姓别別]名|曾用名|[编編序账賬帐帳税稅单單证證工学學][号號]|[编編代号號][码碼]"
    "|[识識][别別][号號]|日期|[时時][间間]|[金余餘税稅总總生][额額]|[数數]量|[单單][价價]|地址|地[区區]|省份|城市|[电電][话話]|[邮郵]箱"
    "|[联聯][系絡]人|法人|代表人|[备備][注註]|摘要|[说說]明|用途|[类類][型别別]|[状狀][态態]|[币幣][种種]|行[业業]|[写寫]法|答案)$"
    "|^(?:[对對]象|[错錯][误誤]|正[确確]|注[册冊][资資]本|[经經][营營][范範][围圍]|[标標]的|文本|[内內]容|原文)$"
    "|^(?:[省市区區县縣]|[借贷貸甲乙]方|品牌|[输輸]入|查[询詢]|[银銀]行|集[团團]|生[产產][厂廠])$"
)
_LAST_WORD_OF_ENGLISH_HEADER = re.compile(
    "id|no|number|code|key|names?|alias(?:es)?|date|time|amount|total|price|city|province|address|phone|email|notes?"
    "|text|type|status|answer|expected|source|target|weight"
)
_CLOSING_BRACKET = re.compile(r"(?<=.)[(\[][^()\[\]]*[)\]]$")

# The next three are searched for by both `re` and polars, so they keep to the syntax that the two share.
# ORGANISATION includes shops, schools and offices, and COMPANY does not.
ORGANISATION = (
    r"(?i)\S.+(?:公司|集[团團]|[银銀分支商]行|[厂廠店院所社局馆館站场場]|[学學]校|[大中小][学學]|幼[儿兒][园園]|中心|[协協员員金][会會]"
    r"|[营營市务務][部业業]部?|工作室|超市|合[伙夥]|\b(?:ltd|inc|llc|corp|co|gmbh|plc|limited|corporation)\.?)[)）]?\s*$"
    r"|有限(?:[责責]任)?公司"
)
COMPANY = r"(?i)公司|\b(?:ltd|inc|llc|corp|limited|corporation)\b"
# A value is a number, an amount, a date or a code.
VALUE = r"^\s*(?:[-+(¥￥$€]?[0-9][-0-9.,:/ ()%年月日T]*|[-_A-Za-z0-9]*[0-9]{3}[-_A-Za-z0-9]*)\s*$"

# No header or value is longer than this, and the patterns are slow on a cell of a million characters.
_MAX_EXAMINED = 100
_MAX_ENGLISH_HEADER_WORDS = 4


def header_key(header: str) -> str:
    """What is left of a header without its case, width and spacing."""
    return re.sub(r"[\s_\-*:\u200b\ufeff]", "", unicodedata.normalize("NFKC", header).casefold())


def header_meaning(header: str) -> str:
    """A header's key without a closing note, as in 供应商名称（必填）."""
    return _CLOSING_BRACKET.sub("", header_key(header[:_MAX_EXAMINED]))


def is_name_header(cell: str, chosen_column: str | None = None) -> bool:
    """True for 供应商名称 and for the header that the user chose, and false for 金额."""
    key = header_meaning(cell)
    if COMPANY_HEADER.fullmatch(key) or GENERIC_HEADER.fullmatch(key):
        return True
    return header_key(cell) == header_key(chosen_column) if chosen_column else False


def is_header_word(cell: str) -> bool:
    """True for 金额 and orderId, and false for 深圳."""
    if cell.isascii():
        camel_case_apart = re.sub("(?<=[a-z])(?=[A-Z])", " ", cell[:_MAX_EXAMINED])
        words = re.findall("[a-z]+", camel_case_apart.lower())
        return 0 < len(words) <= _MAX_ENGLISH_HEADER_WORDS and bool(_LAST_WORD_OF_ENGLISH_HEADER.fullmatch(words[-1]))
    return "有限" not in cell and bool(_ANY_HEADER.search(header_meaning(cell)))


def is_organisation(cell: str) -> bool:
    """True for 招商银行, and false for the header 开户银行."""
    ends_like_one = bool(re.search(ORGANISATION, cell[-_MAX_EXAMINED:]))
    return ends_like_one and not is_header_word(cell) and not is_name_header(cell)


def is_value(cell: str) -> bool:
    """True for 2024-02-29 and S0012, and false for 3M."""
    return len(cell) < _MAX_EXAMINED and bool(re.search(VALUE, cell))
