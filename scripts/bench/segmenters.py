"""The six word2vec configurations of 王飞 and 谭新's study, under two segmentations of the same news text."""

from alphaembed.word2vec import Settings, analogies, mean_average_precision, train_text, word_pairs
from alphaembed.word2vec.corpus import tokeniser_named
from scripts.measuring import header, parser, row

# Model-labelled, and written before any result was seen: words that a search for the query should also find.
RELEVANT = {
    "美国": "美方 华盛顿 白宫 英国 法国 德国 日本 加拿大 俄罗斯 欧盟 欧洲 西方 美军 拜登 克林顿 美 美国政府 五角大楼 国会 北约",
    "日本": "东京 韩国 日方 美国 德国 英国 法国 日元 大阪 福岛 日本政府 朝鲜 泰国 新加坡 亚洲 中日 广岛 冲绳 自民党 东电",
    "广东": "广东省 广州 深圳 福建 浙江 江苏 广西 海南 湖南 江西 山东 珠海 佛山 东莞 汕头 湛江 惠州 粤港澳 中山 江门",
    "小麦": "玉米 水稻 大豆 冬小麦 油菜 夏粮 秋粮 粮食 早稻 稻谷 棉花 麦田 麦收 春小麦 作物 花生 高粱 马铃薯 夏收 晚稻",
    "银行": "商业银行 金融机构 贷款 存款 信贷 央行 金融 分行 支行 银行业 证券 保险 利率 信用社 人民银行 工商银行 融资 储蓄 保险公司 信用卡",
    "铁路": "高铁 公路 列车 铁道 火车 客运 货运 铁路线 动车组 车站 铁道部 铁路局 干线 民航 水路 轨道 高速铁路 运输 班列 旅客列车",
    "医院": "医生 医疗 患者 病人 门诊 卫生院 诊所 医疗机构 护士 医护 住院 病房 中医院 急诊 手术 救治 医务人员 医师 就医 诊疗",
    "暴雨": "大雨 大暴雨 降雨 强降雨 中雨 雷雨 雷暴 台风 洪水 山洪 降水 特大暴雨 大风 冰雹 洪涝 暴雪 内涝 强对流 阵雨 汛情",
    "海军": "空军 陆军 舰艇 军舰 舰队 航母 驱逐舰 护卫舰 潜艇 部队 军队 编队 陆战队 火箭军 解放军 护航 战舰 舰载机 武警 海警",
    "冲突": "战争 争端 危机 交火 武装冲突 对抗 矛盾 战火 停火 暴力 摩擦 纠纷 袭击 动荡 交战 战事 敌对 内战 分歧 对峙",
}
CONFIGURATIONS = {
    f"{'CBOW' if cbow else 'skip-gram'}, {output}": Settings(
        window=8, epochs=3, cbow=cbow, hs="HS" in output, negative=20 if "NEG" in output else 0
    )
    for cbow in (False, True)
    for output in ("HS", "NEG", "HS + NEG")
}


def main() -> None:
    data = parser(__doc__).parse_args().data
    given = data.lines("text/news.txt.gz")
    jieba = tokeniser_named("jieba")

    raw = ["".join(line.split()) for line in given]
    segmentations = {
        "as supplied": given,
        "jieba": [" ".join(jieba(line)) for line in raw],
    }
    ratings = [line.split() for line in data.lines("text/wordsim240.txt")]
    questions = [words for line in data.lines("text/analogy.txt") if len(words := line.split()) == 4]
    relevant = {query: set(words.split()) for query, words in RELEVANT.items()}
    header("MAP@20 / Spearman / analogies", *segmentations)
    for label, settings in CONFIGURATIONS.items():
        cells = []
        for lines in segmentations.values():
            vectors = train_text(lines, settings, keep_punctuation=False)
            results = (
                mean_average_precision(vectors, relevant),
                word_pairs(vectors, ratings),
                analogies(vectors, questions),
            )
            cells.append(" / ".join(f"{result.value:.2f}" for result in results))
        row([label, *cells])


if __name__ == "__main__":
    main()
