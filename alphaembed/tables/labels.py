"""What a cell is, going by its words: a header, an organisation or a value."""

import re
import unicodedata

_BODY = (
    "企[业業]|公司|供[应應货貨]商|供方|[单單]位|客[户戶]|客商|[机機][构構]|[组組][织織]|[厂廠][商家]|商[户戶家]|[经經][销銷]商"
    "|[医醫]院|[学學]校|[纳納][税稅]人|[收付]款(?:人|方|[单單]位)|[销銷购購][售买買]?方|往[来來][单單]位"
)
_ENGLISH_BODY = "company|enterprise|supplier|vendor|customer|client|organi[sz]ation|org|firm|merchant|payee|payer"
_NAME = "名[称稱字]|全[称稱]|名"

# These match a whole `header_key`.
COUNTERPARTY_HEADER = re.compile(
    f"(?:交易)?[对對][方手]方?(?:[户戶]名|[账賬帐帳][户戶]名[称稱]?|[单單]位|公司)?(?:{_NAME})?|counterparty(?:name)?"
)
COMPANY_HEADER = re.compile(rf"(?:{_ENGLISH_BODY})(?:name)?|query|(?:{_BODY})(?:{_NAME})|{COUNTERPARTY_HEADER.pattern}")
GENERIC_HEADER = re.compile(f"names?|名[称稱]|全[称稱]|[户戶]名|{_BODY}")
# Words that are data as often as headers.
BARE_HEADER = re.compile(f"{_ENGLISH_BODY}|[户戶]名|{_BODY}")
# Columns that hold organisations without being the list's subject, this program's own results among them.
SIDE_HEADER = re.compile(
    "[开開][户戶]|[银銀]行|所[属屬]|上[级級]|母公司|[别別]名|[简簡][称稱]|曾用|原名|英文|[备備][注註]|摘要|地址"
    "|bank|parent|alias|former|short|english|note|remark|address|^(?:match|nearest|rival|headoffice|decision|why)"
)

_LABEL = re.compile(
    r"^(?:所[属屬在]|是否|[开開][户戶]|[收付]款|上[级級]|[对對]方|本[方期月年]|期[初末]|[关關][联聯]|[签簽][约約]).{0,5}$"
    r"|^.{0,10}(?:名[称稱字]|[全简簡][称稱]|[户戶姓别別]名|曾用名|[编編序账賬帐帳税稅单單证證工学學][号號]|[编編代号號][码碼]"
    "|[识識][别別][号號]|日期|[时時][间間]|[金余餘税稅总總生][额額]|[数數]量|[单單][价價]|地址|地[区區]|省份|城市|[电電][话話]|[邮郵]箱"
    "|[联聯][系絡]人|法人|代表人|[备備][注註]|摘要|[说說]明|用途|[类類][型别別]|[状狀][态態]|[币幣][种種]|行[业業]|[写寫]法|答案)$"
    "|^(?:[对對]象|[错錯][误誤]|正[确確]|注[册冊][资資]本|[经經][营營][范範][围圍]|[标標]的|文本|[内內]容|原文)$"
    "|^(?:[省市区區县縣]|[借贷貸甲乙]方|品牌|[输輸]入|查[询詢]|[银銀]行|集[团團]|生[产產][厂廠])$"
)
_ENGLISH_LABEL = re.compile(
    "id|no|number|code|key|names?|alias(?:es)?|date|time|amount|total|price|city|province|address|phone|email|notes?"
    "|text|type|status|answer|expected|source|target|weight"
)
_UNIT = re.compile(r"(?<=.)[(\[][^()\[\]]*[)\]]$")

# The same syntax in Python and in polars.
ORGANISATION = (
    r"(?i)\S.+(?:公司|集[团團]|[银銀分支商]行|[厂廠店院所社局馆館站场場]|[学學]校|[大中小][学學]|幼[儿兒][园園]|中心|[协協员員金][会會]"
    r"|[营營市务務][部业業]部?|工作室|超市|合[伙夥]|\b(?:ltd|inc|llc|corp|co|gmbh|plc|limited|corporation)\.?)[)）]?\s*$"
    r"|有限(?:[责責]任)?公司"
)
COMPANY = r"(?i)公司|\b(?:ltd|inc|llc|corp|limited|corporation)\b"
# A number, date, or code.
VALUE = r"^\s*(?:[-+(¥￥$€]?[0-9][-0-9.,:/ ()%年月日T]*|[-_A-Za-z0-9]*[0-9]{3}[-_A-Za-z0-9]*)\s*$"


def header_key(header: str) -> str:
    """What is left of a header without its case, width and spacing."""
    return re.sub(r"[\s_\-*:\u200b\ufeff]", "", unicodedata.normalize("NFKC", header).casefold())


def meaning(header: str) -> str:
    """A header's key without a closing note, as in 供应商名称（必填）."""
    return _UNIT.sub("", header_key(header[:100]))


def is_name_header(cell: str, column: str | None = None) -> bool:
    key = meaning(cell)
    named = COMPANY_HEADER.fullmatch(key) or GENERIC_HEADER.fullmatch(key)
    return bool(named or (column and header_key(cell) == header_key(column)))


def is_label(cell: str) -> bool:
    words = re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", cell[:100]).lower())
    if cell.isascii() and 0 < len(words) <= 4 and _ENGLISH_LABEL.fullmatch(words[-1]):
        return True
    return "有限" not in cell and bool(_LABEL.search(meaning(cell)))


def is_organisation(cell: str) -> bool:
    return bool(re.search(ORGANISATION, cell[-100:])) and not is_label(cell) and not is_name_header(cell)


def is_value(cell: str) -> bool:
    return len(cell) < 100 and bool(re.search(VALUE, cell))
