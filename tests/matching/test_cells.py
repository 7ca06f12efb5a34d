import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alphaembed import normalise
from alphaembed.matching.cells import names_inside

QIYA = "宁波奇亚新能源科技有限公司"
HUAWEI = "华为技术有限公司"
BRANCH = "中国工商银行股份有限公司北京海淀支行"
ALIPAY = "支付宝（中国）网络技术有限公司"
OLD, NEW = "杭州青砚软件有限公司", "杭州澜石科技有限公司"
FAULTS = [
    ("广州中爆数字信息科技股份有限公司（停用）", "广州中爆数字信息科技股份有限公司"),
    ("V31571 宁波奇亚新能源科技有限公司", "宁波奇亚新能源科技有限公司"),
    ("南京宝泰特种材料股份有限公司 财务部", "南京宝泰特种材料股份有限公司"),
    ("应付账款-广州推圈科技有限公司", "广州推圈科技有限公司"),
    ("收中国电信股份有限公司退款", "中国电信股份有限公司"),
    ("宁波奇亚新能源科技有限公司&nbsp;", "宁波奇亚新能源科技有限公司"),
    ("杭州澜石科技有限公司（原名：杭州青砚软件有限公司）", "杭州青砚软件有限公司"),
]
SHAPES = [
    "{}（停用）",
    "【已注销】{}",
    "V31571 {}",
    "31571{}",
    "应付账款-{}",
    "{}采购部张伟",
    "{} 张伟 13800138000",
    "收{}退款",
    "网银转账{}",
    "<td>{}</td>",
    "{}（工行）",
    "{} 银行转账",
    "{}（关联公司）",
    "{}（万达广场项目）",
    "{} 12,000.00",
    "{} 地址：杭州市西湖区文三路90号",
    f"{{}} 开户行：{BRANCH}",
    f"{ALIPAY}-{{}}",
    "{}（原名：成都鹿鸣涧食品有限公司）",
]


def matched(index, *cells):
    return [found.match and found.match.name for found in index.match(cells)]


@pytest.mark.parametrize(("cell", "name"), FAULTS)
def test_a_known_fault_on_either_side(list_of, cell, name):
    assert matched(list_of(name), cell) == [name]
    assert matched(list_of(cell), name) == [cell]


@pytest.mark.parametrize("name", [QIYA, HUAWEI, "腾讯科技（深圳）有限公司"])
def test_a_name_is_found_among_notes(list_of, name):
    index = list_of(name, BRANCH, ALIPAY)
    assert matched(index, *(shape.format(name) for shape in SHAPES)) == [name] * len(SHAPES)


def test_the_name_inside_may_have_a_typo(list_of):
    cells = [shape.format("宁波奇亚新能原科技有限公司") for shape in SHAPES]
    assert matched(list_of(QIYA, BRANCH, ALIPAY), *cells) == [QIYA] * len(SHAPES)


def test_nothing_in_a_note_stands_in_for_an_absent_name(list_of):
    index = list_of(BRANCH, ALIPAY, "腾讯", "清华大学", "新能源科技有限公司", HUAWEI, "中国工商银行股份有限公司")
    cells = [shape.format(QIYA) for shape in [*SHAPES, "{}（腾讯项目）", "{}（腾讯）"]]
    cells += ["恒瑞达包装（清华大学）", f"恒瑞达包装（{HUAWEI}项目）"]
    cells += [f"张伟 {BRANCH}", f"恒瑞达包装 {BRANCH}", f"恒瑞达（{BRANCH}）", "支付宝-张伟"]
    assert matched(index, *cells) == [None] * len(cells)


@pytest.mark.parametrize(
    ("head", "part"),
    [
        ("北京协和医院", "东院区"),
        ("北京协和医院", "西院"),
        ("北京大学", "第三医院"),
        ("北京大学", "深圳研究生院"),
        ("合肥市第三十八中学", "初中部"),
        ("合肥市第三十八中学", "北校"),
        ("北京银行股份有限公司", "海淀支行"),
        ("北京银行", "海淀支行"),
        (QIYA, "第二分厂"),
        (QIYA, "上海分公司"),
        (QIYA, "招待所"),
        (QIYA, "汽车修理部"),
        ("嘉兴澜石股权投资合伙企业", "三期"),
        ("海底捞", "国贸店"),
        ("青砚县农村信用合作联社", "城关信用社"),
        ("青砚钢铁集团有限责任公司", "第三中学"),
        ("青砚师范大学", "厦门海沧附属学校"),
        ("青砚实验学校", "光明部"),
        ("青砚石油销售有限公司", "河北衡水溪村加油中心"),
        ("鑫达五金", "北京分公司"),
    ],
)
def test_a_branch_is_never_a_note(list_of, head, part):
    shapes = ["{}{}", "{} {}", "{}（{}）", "{}-{}", "{}/{}", "V1024 {}（{}）（停用）", "付{}{}货款"]
    cells = [shape.format(head, part) for shape in shapes]
    inside = names_inside(cells)
    assert all(part in inside.get(row, [cell])[0] for row, cell in enumerate(cells))
    assert matched(list_of(head), *cells) == [None] * len(cells)
    assert matched(list_of(head, head + part), *cells) == [head + part] * len(cells)


@pytest.mark.parametrize(
    "cell", [f"{QIYA}（上海）", f"{QIYA}（集团）", f"{QIYA} 2", f"上海{HUAWEI}", f"上海闵星-{HUAWEI}"]
)
def test_places_numbers_and_forms_are_not_set_aside(list_of, cell):
    assert "set aside" not in list_of(QIYA, HUAWEI).match([cell], min_confidence=0)[0].reason


@pytest.mark.parametrize("brand", ["微软", "李宁"])
def test_a_lost_closing_bracket_does_not_make_a_note_of_the_brand(list_of, brand):
    name = f"{brand}（中国）有限公司"
    assert matched(list_of(name), name.replace("）", "")) == [name]


def test_a_brand_that_the_list_knows_is_not_a_memo(index, index_of, names):
    brand = next(name[:2] for name in names if name.startswith("腾讯"))
    assert matched(index_of([QIYA]), f"备注{QIYA}") == [QIYA]
    assert "set aside" not in index_of([QIYA]).match([brand + QIYA], min_confidence=0)[0].reason


@pytest.mark.parametrize("shape", ["{}（原名：{}）", "{}/{}", "{}{}", "{}（{}）"])
def test_two_names_of_different_records_are_ambiguous(list_of, index_of, shape):
    cell = shape.format(NEW, OLD)
    for least in (0.3, 0.7):
        found = list_of(NEW, OLD).match([cell], min_confidence=least)[0]
        assert (found.status, found.reason) == ("ambiguous", "the cell names several records")
        assert {found.nearest.name, found.rivals[0].name} == {NEW, OLD}
    # Only 原名 says that the two are one company.
    is_renamed = "原名" in shape
    assert matched(index_of([NEW], aliases=[[OLD]]), cell) == [NEW if is_renamed else None]
    assert matched(list_of(cell), NEW, OLD) == [cell if is_renamed else None] * 2


@pytest.mark.parametrize("first", [f"{QIYA}上海分公司", "陆丰市第三建筑工程公司", "扬中市华宏电器仪表厂"])
def test_a_name_that_runs_into_another_goes_to_review_with_its_branch(list_of, first):
    found = list_of(first, QIYA).match([first + NEW])[0]
    assert (found.match, found.nearest.name, NEW in found.reason) == (None, first, True)
    assert matched(list_of(QIYA), first + NEW) == [None]


@pytest.mark.parametrize("typed", ["门柿部", "们市部", "第一门使部"])
def test_a_mistyped_outlet_is_not_a_department(list_of, typed):
    outlet = f"{QIYA}{typed[:-3]}门市部"
    assert matched(list_of(QIYA, outlet), QIYA + typed)[0] in (outlet, None)
    assert "set aside" not in list_of(QIYA).match([QIYA + typed])[0].reason


def test_a_subsidiary_is_not_its_group(list_of):
    assert names_inside(["浙江青砚集团有限公司广德建材有限公司"]) == {}
    assert matched(list_of("万达集团"), "万达集团 大连青砚置业有限公司") == [None]


@pytest.mark.parametrize(
    "cell", ["甲（" + "有限公司" * 60, "收" * 250 + "北京", "a-" * 128, "有限公司北京甲乙" * 32, "㍿" * 60]
)
def test_a_long_and_repetitive_cell_is_read(index, cell):
    assert matched(index, cell) == [None]


def test_a_party_that_is_only_mentioned_is_not_matched(list_of):
    assert matched(list_of(OLD), f"{NEW}（{OLD}代付）", f"付款人：{OLD} 收款人：{NEW}") == [None, None]


def test_the_reason_says_what_was_set_aside(list_of):
    found = list_of(QIYA).match([f"V31571 {QIYA}（停用）"])[0]
    assert (found.status, found.reason) == ("matched", "set aside: V31571 停用")


def test_a_cell_that_is_listed_as_it_stands_wins(list_of):
    assert matched(list_of(f"{QIYA}（停用）", QIYA), f"{QIYA}(停用)", QIYA) == [f"{QIYA}（停用）", QIYA]


def test_the_key_of_one_record_beside_the_annotated_name_of_another(index_of):
    index = index_of([NEW, OLD], keys=["K1001", "K1002"])
    found = index.match([f"{OLD}（停用）"] * 2, keys=["K1001", "K1002"])
    assert [each.status for each in found] == ["ambiguous", "exact"]


def test_an_english_name_goes_on_after_a_bracketed_place_and_a_comma():
    assert names_inside(["Qiyan Sciences (Nanjing), Inc.", "qi yan ke ji"]) == {}
    assert names_inside(["Qiyan Inc formerly Oldyan Inc"]) == {0: ["Qiyan Inc", "Oldyan Inc"]}


def test_no_part_of_a_registered_name_is_a_note():
    names = [
        "青砚西部建设湖南有限公司",
        "沿江石油化工辽宁有限公司",
        "化工部湖南青砚机械厂",
        f"{QIYA}客户服务中心",
        "东莞市青砚工业园(常平)发展实业有限公司",
        "大连青砚·现代交通传媒有限公司",
        "青砚集团（原野科技有限公司）",
        "中国 青砚 财务 有限公司",
        "李宁 体育用品有限公司",
        "青砚保险股份有限公司城固支公司原公镇营销服务部",
        f"[青砚控股]{BRANCH}",
        f"青砚量化2号私募基金（管理人：{BRANCH}）",
    ]
    assert names_inside(names) == {}
    names += [f"{QIYA}未央分公司", "河南青砚集团原阳运输有限公司", "上海市青砚中学（张江）", "腾讯科技（深圳）有限公司"]
    inside = names_inside([f"{name}（停用）" for name in names]).values()
    assert [list(map(normalise, each)) for each in inside] == [[normalise(name)] for name in names]
    assert list(inside)[-1] == names[-1:]


def test_names_inside_a_list_of_cells():
    cells = [QIYA, f"{QIYA}（停用）", f"应付账款-{HUAWEI}", HUAWEI, f"{NEW}（原名：{OLD}）", f"华能{QIYA}", ""]
    assert names_inside(cells) == {1: [QIYA], 2: [HUAWEI], 4: [NEW, OLD]}


WORDS = [QIYA, HUAWEI, "腾讯", "北京", "分公司", "有限公司", "工行", "收", "原名", "V1024", "2", "Ltd", "&amp;", "<br>"]


@settings(max_examples=80, derandomize=True, deadline=None)
@given(
    st.lists(
        st.lists(st.sampled_from([*WORDS, *"（）：/- \0\ud800"]) | st.text(max_size=2), max_size=7).map("".join),
        max_size=5,
    )
)
def test_a_verdict_depends_on_neither_the_batch_nor_k(index, cells):
    assert index.match(cells) == [index.match([cell])[0] for cell in cells]
    assert index.search_many(cells, 3) == [hits[:3] for hits in index.search_many(cells, 40)]
