import alphaembed


def test_the_seed_alone_decides_the_model_on_one_thread(names):
    first, again, other = (alphaembed.build(names, seed=seed, threads=1).model.id for seed in (1, 1, 2))
    assert first == again != other
