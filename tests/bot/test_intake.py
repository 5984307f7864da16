from bot.service.intake import Rivalry


def test_of_two_bots_on_one_token_the_newcomer_leaves():
    veteran, newcomer = Rivalry(0), Rivalry(100)
    lost = [(veteran.is_lost(now), newcomer.is_lost(now + 1)) for now in (100, 102, 104)]
    assert lost == [(False, False), (False, False), (False, True)]


def test_rare_conflicts_end_nothing():
    rivalry = Rivalry(0)
    assert not any(rivalry.is_lost(now) for now in range(1, 1000, 60))
