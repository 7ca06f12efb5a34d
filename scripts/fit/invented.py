"""Invented lists of the kinds that the measurement data lacks. They follow how such bodies are really named."""

import random
from collections.abc import Iterator

from alphaembed.names import places
from scripts.fit.simulation import REGIONS, numeral

SUBJECTS = "工 农 商 医 第二师范 技术师范 工程技术 科技师范 信息科技 师范 理工 科技 工业 农业 医科 中医药 财经 民族 交通 工程 工商 外国语 艺术 体育 音乐 海洋 林业 电力 邮电 政法 建筑 文理 警察 传媒"
VOCATIONS = "工业 工程 建设 交通 商贸 旅游 卫生 护理 艺术 信息 机电 水利水电 电子信息 工商 科技 经贸 财经 农业 城市 汽车 铁道 幼儿师范 城市建设"
SPECIALTIES = (
    "儿童 肿瘤 口腔 眼科 骨科 胸科 妇产 传染病 精神病 康复 皮肤病 中西医结合 中心 红十字 职业病 肛肠 老年 心血管病"
)
OFFICES = (
    "财政局 民政局 教育局 公安局 司法局 统计局 审计局 水利局 商务局 林业局 税务局 水务局 气象局 农业农村局 交通运输局 自然资源局 生态环境局 "
    "市场监督管理局 应急管理局 城市管理局 医疗保障局 住房和城乡建设局 人力资源和社会保障局 文化和旅游局 工业和信息化局 发展和改革委员会 "
    "卫生健康委员会 人民政府 人民政府办公室 人民法院 人民检察院 总工会 红十字会 住房公积金管理中心 疾病预防控制中心 公安局交通警察大队"
)
ISLAND_TRADES = "科技 电子 工业 实业 企业 建设 精密 光电 生技 国际 开发 化学工业 电机 纺织 钢铁 食品 半导体 电脑 投资控股 金融控股 精密工业 材料 航运"
AREAS = ["中国", "华东", "华南", "华中", "华北", "西南", "西北", "东北", "中南", "南方", "北方", "首都"]


class Inventor:
    def __init__(self, brands: list[str], seed: int) -> None:
        self.random = random.Random(seed)
        self.brands = [brand for brand in brands if len(brand) == 2]
        self.pick, self.chance = self.random.choice, lambda share: self.random.random() < share

    def _some(self, words: str, most: int) -> list[str]:
        return self.random.sample(words.split(), self.random.randint(0, most))

    def _regions(self, level: int, count: int) -> list[places.Region]:
        """Neighbours, as a real list has."""
        regions = [region for region in REGIONS.values() if region.level == level and region.stem]
        start = self.random.randrange(max(len(regions) - count, 1))
        return regions[start : start + count]

    def _above(self, counties: list[places.Region]) -> list[places.Region]:
        codes = {county.code // step * step for county in counties for step in (100, 10_000)}
        return [REGIONS[code] for code in sorted(codes) if code in REGIONS]

    def _written(self, region: places.Region) -> str:
        above = REGIONS.get(region.code // 100 * 100) if "区" in region.name or self.chance(0.1) else None
        above = above or (REGIONS[region.code // 10_000 * 10_000] if self.chance(0.15) else None)
        return (above.name if above and above != region else "") + region.name

    def hospitals(self) -> Iterator[str]:
        counties = self._regions(places.COUNTY, 1000)
        for region in counties:
            place = self._written(region)
            kinds = f"人民医院 {self.pick(['中医院', '中医医院'])} 妇幼保健院 第二人民医院 中心医院 医院 第三人民医院 精神病医院"
            yield from (place + kind for kind in self._some(kinds, 5))
            for _ in range(self.random.randrange(3)):
                yield (
                    place
                    + self.pick(self.brands)
                    + self.pick(["镇卫生院", "镇中心卫生院", "街道社区卫生服务中心", "医院"])
                )
        for region in self._above(counties):
            place, general = self._written(region), self.pick(["人民医院", "医院"])
            yield from (f"{place}第{numeral(n)}{general}" for n in range(1, self.random.randint(1, 12)))
            yield from (f"{place}{kind}医院" for kind in self._some(f"{SPECIALTIES} 人民 中医 第二中医", 12))
            for head in (f"{place}人民医院", f"{place}第一{general}", f"{place}中医医院"):
                yield from (
                    head + part for part in self._some("东院区 西院区 南院 北院 东区 南区 分院 二部 （北区）", 1)
                )
            for _ in range(self.random.randrange(8)):
                yield f"{region.stem}{self.pick(self.brands)}{self.pick([*SPECIALTIES.split(), *[''] * 9])}医院"
            for school in self._some("大学 医科大学 医学院 中医药大学", 2):
                pattern = self.pick(["附属第{}医院", "第{}附属医院", "第{}医院"])
                yield from (
                    region.stem + school + pattern.format(numeral(n)) for n in range(1, self.random.randint(1, 5))
                )
                yield from (f"{region.stem}{school}附属{kind}医院" for kind in ["", *self._some(SPECIALTIES, 2)])
                for _ in range(self.random.randrange(4)):
                    own = region.stem + school + self.pick(["附属", "附属", ""]) + self.pick(self.brands) + "医院"
                    yield from (own + part for part in ["", *self._some("东院 北区 分院", 1) * self.chance(0.3)])
        yield from (
            f"中国人民解放军第{numeral(self.random.randrange(80, 560), self.pick([1, 2]))}医院" for _ in range(120)
        )

    def colleges(self) -> Iterator[str]:
        larger = [region.stem for region in self._regions(places.PROVINCE, 34)] + AREAS
        for stem in larger + [region.stem for region in self._regions(places.CITY, 250)]:
            most = 16 if stem in larger or self.chance(0.08) else 2
            for subject in ["", *self._some(SUBJECTS, most)]:
                for rank in ["大学", "学院"] if self.chance(0.12) else [self.pick(["大学", "学院"])]:
                    yield stem + subject + (rank if len(subject) != 1 else "学院")
                    if rank == "大学" and len(subject) != 1 and self.chance(0.15):
                        city = self._regions(places.CITY, 1)[0].stem
                        yield (
                            stem
                            + subject
                            + rank
                            + self.pick([f"（{city}）", f"{city}分校", f"{city}校区", f"{city}学院"])
                        )
                    if rank == "大学" and len(subject) != 1 and self.chance(0.3):
                        yield stem + subject + rank + self.pick([self.pick(self.brands), *SUBJECTS.split()]) + "学院"
            for subject in ["", *self._some(VOCATIONS, most)]:
                yield (
                    stem
                    + subject
                    + self.pick(["职业技术学院", "职业技术学院", "职业学院", "职业学院", "高等专科学校", "职业大学"])
                )

    def offices(self) -> Iterator[str]:
        counties = self._regions(places.COUNTY, 250)
        for region in counties + self._above(counties):
            place = self._written(region)
            yield from (place + office for office in self._some(OFFICES, 25))
            for _ in range(self.random.randrange(4)):
                pattern = self.pick(
                    ["{}镇人民政府", "{}街道办事处", "公安局{}派出所", "人民政府{}街道办事处", "{}村村民委员会"]
                )
                yield place + pattern.format(self.pick(self.brands))

    def funds(self) -> Iterator[str]:
        for region in self._regions(places.CITY, 40) * 15:
            head, style = region.stem + self.pick(self.brands), self.pick([0, 0, 1, 3])
            tail = self.pick(["股权投资", "投资", "创业投资", "企业管理", "投资管理"]) + self.pick(["合伙企业", "中心"])
            series, counter = (
                self.pick([[numeral(n, style) for n in range(1, 25)]] * 4 + ["甲乙丙丁"]),
                self.pick("号期"),
            )
            labels = [label + counter for label in series[: self.random.randrange(len(series))] if self.chance(0.6)]
            yield from (f"{head}{label}{tail}（有限合伙）" for label in ["", *labels])

    def listed_on_an_island(self) -> Iterator[str]:
        """Names with no place in front, as in Taiwan and Hong Kong."""
        for _ in range(2500):
            brand = self.pick(["台湾", "中华", "中国"]) if self.chance(0.06) else self.pick(self.brands)
            yield from (
                f"{brand}{trade}股份有限公司" for trade in self._some(ISLAND_TRADES, 2 if self.chance(0.1) else 1)
            )

    def numbered_in_english(self) -> Iterator[str]:
        for _ in range(300):
            brand = self.pick(
                ["North", "Ash", "Elm", "Red", "Stone", "Fair", "Hal", "Mar", "Win", "Bel", "Oak", "Lang"]
            )
            brand += self.pick(["wood", "ford", "ton", "gate", "bridge", "mont", "well", "brook", "ley", "ham"])
            trade = self.pick(
                ["Capital Fund", "Growth Partners", "& Sons", "Holdings", "Shipping", "Trade and Investment"]
            )
            form = self.pick(["LP", "Ltd", "LLC", "Limited"])
            yield from (f"{brand} {trade} {number} {form}" for number in ["", *self._some("I II III IV V VI 2 3", 3)])
