"""Invented lists of the kinds that the measurement data lacks. They follow how such bodies are really named."""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TypeVar

from alphaembed.names import places
from scripts.fit.simulation import Numerals, numeral
from scripts.fit.words import REGIONS, city_code, province_code

Item = TypeVar("Item")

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
VOCATIONAL_RANKS = ["职业技术学院", "职业技术学院", "职业学院", "职业学院", "高等专科学校", "职业大学"]
AREAS = ["中国", "华东", "华南", "华中", "华北", "西南", "西北", "东北", "中南", "南方", "北方", "首都"]


@cache
def _regions_at(level: int) -> list[places.Region]:
    return [region for region in REGIONS.values() if region.level == level and region.stem]


def _cities_and_provinces(counties: list[places.Region]) -> list[places.Region]:
    codes = {code for county in counties for code in (city_code(county), province_code(county))}
    return [REGIONS[code] for code in sorted(codes) if code in REGIONS]


class Inventor:
    """Each public method gives the names of one list, perhaps with repeats."""

    def __init__(self, brands: list[str], seed: int) -> None:
        self.random = random.Random(seed)
        self.brands = [brand for brand in brands if len(brand) == 2]

    def _pick(self, options: Sequence[Item]) -> Item:
        return self.random.choice(options)

    def _chance(self, share: float) -> bool:
        return self.random.random() < share

    def _some(self, words: str, most: int) -> list[str]:
        return self.random.sample(words.split(), self.random.randint(0, most))

    def _regions(self, level: int, count: int) -> list[places.Region]:
        """They are neighbours, as those of a real list are."""
        regions = _regions_at(level)
        start = self.random.randrange(max(len(regions) - count, 1))
        return regions[start : start + count]

    def _written(self, region: places.Region) -> str:
        """A district has its city in front. Other regions seldom have their city or province."""
        above = REGIONS.get(city_code(region)) if "区" in region.name or self._chance(0.1) else None
        if not above and self._chance(0.15):
            above = REGIONS[province_code(region)]
        return above.name + region.name if above and above != region else region.name

    def hospitals(self) -> Iterator[str]:
        counties = self._regions(places.COUNTY, 1000)
        for county in counties:
            yield from self._county_hospitals(county)
        for region in _cities_and_provinces(counties):
            yield from self._city_hospitals(region)
            yield from self._teaching_hospitals(region)
        for _ in range(120):
            number = numeral(self.random.randrange(80, 560), self._pick([Numerals.ARABIC, Numerals.DIGIT_BY_DIGIT]))
            yield f"中国人民解放军第{number}医院"

    def _county_hospitals(self, county: places.Region) -> Iterator[str]:
        place, traditional = self._written(county), self._pick(["中医院", "中医医院"])
        kinds = f"人民医院 {traditional} 妇幼保健院 第二人民医院 中心医院 医院 第三人民医院 精神病医院"
        yield from (place + kind for kind in self._some(kinds, 5))
        for _ in range(self.random.randrange(3)):
            town = place + self._pick(self.brands)
            yield town + self._pick(["镇卫生院", "镇中心卫生院", "街道社区卫生服务中心", "医院"])

    def _city_hospitals(self, region: places.Region) -> Iterator[str]:
        place, general = self._written(region), self._pick(["人民医院", "医院"])
        yield from (f"{place}第{numeral(number)}{general}" for number in range(1, self.random.randint(1, 12)))
        yield from (f"{place}{kind}医院" for kind in self._some(f"{SPECIALTIES} 人民 中医 第二中医", 12))
        for head in (f"{place}人民医院", f"{place}第一{general}", f"{place}中医医院"):
            yield from (head + site for site in self._some("东院区 西院区 南院 北院 东区 南区 分院 二部 （北区）", 1))
        for _ in range(self.random.randrange(8)):
            yield f"{region.stem}{self._pick(self.brands)}{self._pick([*SPECIALTIES.split(), *[''] * 9])}医院"

    def _teaching_hospitals(self, region: places.Region) -> Iterator[str]:
        for ending in self._some("大学 医科大学 医学院 中医药大学", 2):
            school, pattern = region.stem + ending, self._pick(["附属第{}医院", "第{}附属医院", "第{}医院"])
            yield from (school + pattern.format(numeral(number)) for number in range(1, self.random.randint(1, 5)))
            yield from (f"{school}附属{kind}医院" for kind in ["", *self._some(SPECIALTIES, 2)])
            for _ in range(self.random.randrange(4)):
                hospital = school + self._pick(["附属", "附属", ""]) + self._pick(self.brands) + "医院"
                yield hospital
                sites = self._some("东院 北区 分院", 1)
                if self._chance(0.3):
                    yield from (hospital + site for site in sites)

    def colleges(self) -> Iterator[str]:
        larger = [region.stem for region in self._regions(places.PROVINCE, 34)] + AREAS
        for place in larger + [region.stem for region in self._regions(places.CITY, 250)]:
            most = 16 if place in larger or self._chance(0.08) else 2
            for subject in ["", *self._some(SUBJECTS, most)]:
                for rank in ["大学", "学院"] if self._chance(0.12) else [self._pick(["大学", "学院"])]:
                    # A subject of one character makes only a college, such as 工学院.
                    if rank == "学院" or len(subject) == 1:
                        yield f"{place}{subject}学院"
                    else:
                        yield from self._with_offshoots(f"{place}{subject}大学")
            for subject in ["", *self._some(VOCATIONS, most)]:
                yield place + subject + self._pick(VOCATIONAL_RANKS)

    def _with_offshoots(self, university: str) -> Iterator[str]:
        yield university
        if self._chance(0.15):
            city = self._regions(places.CITY, 1)[0].stem
            yield university + self._pick([f"（{city}）", f"{city}分校", f"{city}校区", f"{city}学院"])
        if self._chance(0.3):
            yield university + self._pick([self._pick(self.brands), *SUBJECTS.split()]) + "学院"

    def offices(self) -> Iterator[str]:
        counties = self._regions(places.COUNTY, 250)
        for region in counties + _cities_and_provinces(counties):
            place = self._written(region)
            yield from (place + office for office in self._some(OFFICES, 25))
            for _ in range(self.random.randrange(4)):
                pattern = self._pick(
                    ["{}镇人民政府", "{}街道办事处", "公安局{}派出所", "人民政府{}街道办事处", "{}村村民委员会"]
                )
                yield place + pattern.format(self._pick(self.brands))

    def funds(self) -> Iterator[str]:
        for region in self._regions(places.CITY, 40) * 15:
            head = region.stem + self._pick(self.brands)
            style = self._pick([Numerals.SPOKEN, Numerals.SPOKEN, Numerals.ARABIC, Numerals.FINANCIAL])
            tail = self._pick(["股权投资", "投资", "创业投资", "企业管理", "投资管理"]) + self._pick(
                ["合伙企业", "中心"]
            )
            numbers = [numeral(number, style) for number in range(1, 25)]
            series, counter = self._pick([*[numbers] * 4, list("甲乙丙丁")]), self._pick("号期")
            labels = [label + counter for label in series[: self.random.randrange(len(series))] if self._chance(0.6)]
            yield from (f"{head}{label}{tail}（有限合伙）" for label in ["", *labels])

    def listed_on_an_island(self) -> Iterator[str]:
        """Names with no place in front, as in Taiwan and Hong Kong."""
        for _ in range(2500):
            brand = self._pick(["台湾", "中华", "中国"]) if self._chance(0.06) else self._pick(self.brands)
            yield from (
                f"{brand}{trade}股份有限公司" for trade in self._some(ISLAND_TRADES, 2 if self._chance(0.1) else 1)
            )

    def numbered_in_english(self) -> Iterator[str]:
        for _ in range(300):
            brand = self._pick(
                ["North", "Ash", "Elm", "Red", "Stone", "Fair", "Hal", "Mar", "Win", "Bel", "Oak", "Lang"]
            )
            brand += self._pick(["wood", "ford", "ton", "gate", "bridge", "mont", "well", "brook", "ley", "ham"])
            trade = self._pick(
                ["Capital Fund", "Growth Partners", "& Sons", "Holdings", "Shipping", "Trade and Investment"]
            )
            form = self._pick(["LP", "Ltd", "LLC", "Limited"])
            yield from (f"{brand} {trade} {number} {form}" for number in ["", *self._some("I II III IV V VI 2 3", 3)])
