"""Everything that is known about kinds of organisation, as one table.

A kind's words are listed by the part that they play in a name:

closing  ends a legal form, so that a branch may follow
form     is in a legal form
cut      is a legal form only at the very end
unit     is what an organisation with no legal form calls itself
head     ends a head office that has no legal form, if a branch word ends the name
body     ends a head office that has no legal form, whatever follows
branch   ends a branch
counted  stands for the kind only after a number, as in 三中
english  is a legal form in an English name

Two names that end in different kinds are different organisations, unless one kind is just the other's family: the
part before the dot.
"""

KINDS: dict[str, dict[str, str]] = {
    # Number 0 is no kind. Its words end a head office without saying what kind it is.
    "": {"head": "证券 保险 人寿 财险 移动 电信 邮政 石化 石油 书店 药房 农场"},
    # Legal forms.
    "group": {"form": "集团", "head": "集团", "english": "group"},
    "stock": {"form": "股份 股份合作", "cut": "股份有", "english": "share shares stock jointstock plc"},
    "limited": {
        "form": "有限 责任 有限责任",
        "cut": "有限公 有限责 责任公",
        "english": "ltd limited liability llc gmbh pte pty bv",
    },
    "company": {
        "closing": "公司 总公司 株式会社",
        "english": "co coltd company companylimited corp corporation inc incorporated",
    },
    "partnership": {"closing": "合伙企业 有限合伙 普通合伙 特殊普通合伙", "english": "lp llp partnership"},
    "sole_trader": {"form": "个人独资 自然人独资 法人独资 个体工商户"},
    # Bodies.
    "factory": {"unit": "厂 总厂 工厂", "head": "厂"},
    "shop": {"unit": "店 商店 商行 商场 商社 行 部 经营部 经销部 服务部 门市部 批发部 经理部 销售部 经销处"},
    "cooperative": {"unit": "社 合作社 专业合作社 服务社", "head": "信用社 联社 联合社 供销社 合作社"},
    "centre": {"unit": "中心 站 场 所 队 处 馆 工作室 事务所", "head": "事务所"},
    "bank": {"head": "银行 农商行"},
    "society": {"unit": "协会 学会 商会 基金会 联合会 工会"},
    "institute": {"body": "研究院 研究所 科学院 设计院"},
    "health": {"body": "医院 总医院 总院", "counted": "院"},
    "health.traditional": {"body": "中医院 中医医院"},
    "health.maternal": {"body": "保健院 保健所 保健站"},
    "health.clinic": {"body": "卫生院 卫生所 卫生室 卫生站 卫生服务中心 卫生服务站 诊所 门诊部"},
    "school": {"body": "学校"},
    "school.nursery": {"body": "幼儿园"},
    "school.primary": {"body": "小学 小学校 附小 实小", "counted": "小"},
    "school.secondary": {"body": "中学 中学校 初中 高中 附中 职中 职高", "counted": "中 高"},
    "college": {"body": "学院 工学院 农学院 商学院 医学院"},
    "college.university": {"body": "大学 师大 工大 医大 交大 科大 农大"},
    "state": {"unit": "委员会", "head": "局 厅", "body": "管委会 发改委 办公室 办公厅"},
    "state.government": {"body": "政府"},
    "state.court": {"body": "法院"},
    "state.prosecutor": {"body": "检察院"},
    # Parts of a body.
    "branch": {"branch": "分公司 子公司 分行 分店 分厂 分社 分部 分所 分局 分站 办事处 代表处"},
    "subbranch": {"branch": "支公司 支行 支局 中心支公司 中心支行"},
    "outlet": {
        "branch": "分理处 储蓄所 营业部 营业厅 营业所 门市部 经营部 服务部 营销服务部 加油站 连锁店 门店 药店 项目部 "
        "邮政所 收购站 分销店 门市 车间"
    },
    "campus": {"branch": "校区 院区 本部 总校"},
    "offshoot": {"branch": "分校 分院"},
    "section": {"branch": "初中部 高中部 小学部 中学部 国际部"},
}
# Common words that people add and drop. The ranker learns which are harmless, and which make another organisation.
_TELLING_IN_FIRMS = "科技 技术 投资 控股 管理 发展 开发 实业 贸易 工程 国际 服务 股权 销售 产业 企业"
_TELLING_IN_BODIES = "实验 初级 高级 民办 附属 教育 外国语 双语 人民 职业 师范 中医 街道"
TELLING_WORDS = (*_TELLING_IN_FIRMS.split(), *_TELLING_IN_BODIES.split())
# Characters that turn a 公司 into a branch.
BRANCH_MARKS = "分支子"
# Wordings of one and the same legal form.
SAME_FORM = ("有限责任", "有限")

# A telling word's meaning is its position above this, so that it is no kind.
FIRST_TELLING = 64
# A kind's number is its position in the table, and tokens store it.
NUMBERS = {kind: number for number, kind in enumerate(KINDS)}
# For each kind, the number of its family.
FAMILIES = tuple(NUMBERS[kind.partition(".")[0]] for kind in KINDS)
FIRST_BODY, FIRST_PART = NUMBERS["factory"], NUMBERS["branch"]
# As bit sets of kind numbers.
GROUP, STOCK, LIMITED, COMPANY, PARTNERSHIP = (
    1 << NUMBERS[kind] for kind in ("group", "stock", "limited", "company", "partnership")
)
FORMAL = LIMITED | COMPANY | PARTNERSHIP
