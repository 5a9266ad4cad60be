import pytest

from kahvehane.config.settings import BadSetting, Settings
from kahvehane_lobby.portal.webhook import pause_after
from tests.support.portal import SECRET

URL = "https://portal.example/hook?key=hush"


@pytest.mark.parametrize(
    ("url", "secret", "cause"),
    [
        (URL, "", "go together"),
        ("", SECRET, "go together"),
        ("portal.example/hush", SECRET, "webhook_url must"),
        ("ftp://portal.example/hush", SECRET, "webhook_url must"),
        ("https://portal.example:hush/", SECRET, "webhook_url must"),
        ("https:///hush", SECRET, "webhook_url must"),
        (URL, SECRET.removeprefix("whsec_"), "webhook_secret must"),
        (URL, "whsec_hush", "webhook_secret must"),
        (URL, "whsec_" + "hush!" * 8, "webhook_secret must"),
        (URL, "whsec_" + "hush" * 30, "webhook_secret must"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause_and_is_not_quoted(url, secret, cause):
    with pytest.raises(BadSetting, match=cause) as refusal:
        Settings(webhook_url=url, webhook_secret=secret)

    assert "hush" not in str(refusal.value)


def test_the_pauses_grow_to_five_minutes_and_stay_there_for_a_week():
    pauses = [pause_after(failures).total_seconds() for failures in (1, 2, 3, 8, 9, 2100)]

    assert pauses == [2, 4, 8, 256, 300, 300]
