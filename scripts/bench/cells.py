"""Names with notes around them: matched if the company is listed, and refused if it is not.

The shapes are model-written. The matcher was developed on FAMILIAR; UNFAMILIAR was written beforehand and set aside.
"""

import random
from collections.abc import Sequence

import alphaembed
from scripts.measuring import header, held_out, parser, row

# {name} is the company, {other} a company in no list, {bank} a listed bank branch.
FAMILIAR = [
    "{name}（停用）",
    "【已注销】{name}",
    "V{digits} {name}",
    "{digits}{name}",
    "{name}_{digits}",
    "应付账款-{name}",
    "2202.01.{digits} 应付账款/暂估/{name}",
    "{name} 财务部",
    "{name}采购部{person}",
    "{name} {person} {phone}",
    "支付宝-{name}",
    "收{name}退款",
    "付{name}3月货款",
    "网银转账{name}",
    "{name}&nbsp;",
    "<td>{name}</td>",
    "{name}（原名：{other}）",
    "{other}（曾用名{name}）",
    "{name}/{other}",
    "{name}{other}",
    "{name} 开户行：{bank}",
    "{name}（工行）",
    "{name} 地址：杭州市西湖区文三路90号",
]
UNFAMILIAR = [
    "{name}【黑名单，勿付】",
    "（作废）{name}",
    "{name}--不再合作",
    "★{name}★重点客户",
    "{name}(新)",
    "GYS-{digits}|{name}",
    "[{digits}]{name}",
    "{name}#{digits}",
    "17、{name}",
    "{name}{digits}",
    "其他应收款\\保证金\\{name}",
    "预付账款—{name}—设备款",
    "1122 应收账款_{name}_人民币",
    "{name}，联系人：{person}，电话：{phone}",
    "{name}（{person}经理）",
    "{name}\n人力资源部",
    "{person}@{name}",
    "{name}-仓库",
    "财付通-{name}",
    "微信支付：{name}",
    "银联商务（{name}）",
    "跨行汇出 {name} 往来款",
    "支付{name}2023年第四季度服务费",
    "收到{name}投标保证金",
    "退还{name}押金",
    "{name}转入",
    "摘要：货款；对方户名：{name}；账号：6222{phone}",
    "{name} {bank} 6217{phone}",
    '<a href="/vendor/{digits}">{name}</a><br/>',
    "&quot;{name}&quot;&#160;",
    "{name}_x000D_",
    '{{"name": "{name}"}}',
    "{name}（原{other}）",
    "{other}，现更名为{name}",
    "{other}；{name}",
    "{name} 税率13% 月结30天",
    "{name}（一般纳税人）",
    "甲方：{name}（盖章）",
    "{name} 91330106MA2{digits}XK",
    "{name}2024年度合同.pdf",
]
# A branch is never a note, however it is set off.
BRANCH_SHAPES = [
    "{head} {branch}",
    "{head}（{branch}）",
    "{head}-{branch}",
    "{head}/{branch}",
    "V1024 {head}{branch}（停用）",
]
PEOPLE = ["张伟", "王芳", "李娜", "刘洋", "陈静", "赵建国", "周海燕", "孙小梅"]
# Each cell gets another, with a brand of these characters.
OTHERS = ["杭州{}软件有限公司", "苏州{}贸易有限公司", "成都{}食品有限责任公司", "{}（天津）机械有限公司"]
BRAND_CHARACTERS = "砚泊澜岫鹿涧苓芷蔚岚杉桦檀樾珩璟翎鹭汀沅洛漪濯荻菡蓁霁昀皓曜"


def dress(names: Sequence[str], shapes: Sequence[str], banks: Sequence[str]) -> list[str]:
    """Name `i` in shape `i`, round and round."""
    chance = random.Random(0)
    return [
        shapes[number % len(shapes)].format(
            name=name,
            other=chance.choice(OTHERS).format("".join(chance.sample(BRAND_CHARACTERS, 4))),
            bank=chance.choice(banks),
            person=chance.choice(PEOPLE),
            digits=chance.randrange(10_000, 99_999),
            phone=chance.randrange(13 * 10**9, 19 * 10**9),
        )
        for number, name in enumerate(names)
    ]


def accepted(index: alphaembed.Index, cells: Sequence[str]) -> list[str | None]:
    return [found.match and found.match.name for found in index.match(cells)]


def share(flags: Sequence[object]) -> float:
    return sum(map(bool, flags)) / len(flags)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--model", help="a saved model of the companies list")
    arguments = options.parse_args()
    data, names = arguments.data, arguments.data.names("companies")
    index = alphaembed.load(arguments.model) if arguments.model else alphaembed.build(names)
    banks = [name for name in names if name.endswith("支行")]

    def rows(query_set: str) -> list[tuple[str, str]]:
        return [pair for pair in zip(*data.queries(f"companies.{query_set}"), strict=True) if held_out(*pair)]

    listed = [(name, name) for name in random.Random(0).sample(names, 10_000) if held_out(name, name)]
    header("Name inside", "Shapes", "Cells", "Right", "Wrong")
    for label, pairs in ("listed", listed), ("mistyped", rows("typo")), ("absent", rows("absent")):
        queries, answers = zip(*pairs, strict=True)
        for kind, shapes in ("none", ["{name}"]), ("familiar", FAMILIAR), ("unfamiliar", UNFAMILIAR):
            found = list(zip(accepted(index, dress(queries, shapes, banks)), answers, strict=True))
            right, wrong = [got == want for got, want in found], [got and got != want for got, want in found]
            row([label, kind, len(pairs), share(right), share(wrong)])

    branches = [query for query, _ in rows("absent_branches")]
    parts = [(name.removesuffix(tail), tail) for name in branches if (tail := alphaembed.parse(name).branch)]
    header("Absent branch", "Wrongly matched")
    for shape in ["{head}{branch}", *BRANCH_SHAPES]:
        row([shape, share(accepted(index, [shape.format(head=head, branch=tail) for head, tail in parts]))])

    clean = [name for name, _ in listed]
    header("Shapes", "Duplicates grouped", "Groups with two companies")
    for kind, shapes in ("familiar", FAMILIAR), ("unfamiliar", UNFAMILIAR):
        groups = alphaembed.dedupe(clean + dress(clean, shapes, banks)).groups
        own, copies = groups[: len(clean)], groups[len(clean) :]
        mixed = len(set(zip(groups, clean + clean, strict=True))) - len(set(groups))
        row([kind, share([a == b for a, b in zip(own, copies, strict=True)]), mixed])


if __name__ == "__main__":
    main()
