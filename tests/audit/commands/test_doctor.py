from tests.scripted.server import Raw


def test_doctor_says_of_each_profile_what_works_and_what_to_change(cli, new_server, profiles):
    good, blind, locked, mute = (new_server() for _ in range(4))
    profiles(good=(good, {}), blind=(blind, {}), locked=(locked, {}), mute=(mute, {}))
    blind.gateway = lambda pictures: []
    locked.intercept = lambda request: Raw(401, {})
    mute.script = ["I would rather talk."]

    outcome = cli("doctor", "good", "blind", "locked", "mute", "--json")

    faults = {
        each["profile"]: " ".join(check["says"] for check in each["checks"] if not check["ok"])
        for each in outcome.json["profiles"]
    }
    assert (outcome.code, faults["good"]) == (1, "")
    assert "frames_not_seen" in faults["blind"]
    assert "check the variable" in faults["locked"]
    assert "tool calling" in faults["mute"]
    assert cli("doctor", "good").code == 0
