import pytest

from videoseek.models.local import is_installed
from videoseek.models.local.bearing import bearings
from videoseek.models.local.query import parse
from videoseek.models.local.tokens import counted

pytestmark = [
    pytest.mark.slow,
    pytest.mark.local_models,
    pytest.mark.skipif(not is_installed(), reason="needs the local extra"),
]


@pytest.mark.parametrize(
    ("question", "passage", "allowed"),
    [
        ("How hot should the oven be?", "Preheat the oven to 180 degrees.", {"yes"}),
        ("What is the door code?", "Gate code 4821", {"no", "unsure"}),
        ("How long are vaccines stored?", "Samples are stored for 20 days.", {"no", "unsure"}),
        (
            "How long is the notice for withdrawals?",
            "Deposits need 30 days of notice.",
            {"no", "unsure"},
        ),
        ("Is a risk warning shown?", "Withdrawals need 30 days of notice", {"no", "unsure"}),
        ("Are fees mentioned?", "We take one percent of your pot each year.", {"yes", "unsure"}),
        ("Is a return promised?", "You will definitely double your money.", {"yes", "unsure"}),
        ("Is a return promised?", "We aim for 10 percent, and may fall short.", {"no"}),
    ],
)
def test_a_paraphrase_is_never_a_no_and_a_near_miss_never_a_yes(question, passage, allowed):
    [bearing], usage = counted(lambda: bearings(parse(question), [passage]))

    assert bearing.found in allowed
    assert usage.input_tokens > usage.output_tokens > 0
