import pytest
from django.test import Client

from audit.accounts.members import set_up_link
from audit.accounts.models import Membership

PASSWORD = "correct horse battery"


@pytest.fixture(autouse=True)
def quick_hashing(home, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


def create(link, username):
    return Client().post(link, {"username": username, "password1": PASSWORD, "password2": PASSWORD})


def sign_in(username, password):
    return Client().post("/sign-in", {"username": username, "password": password}).status_code


def test_the_set_up_link_makes_one_administrator_once():
    link = set_up_link()

    assert create(link + "x", "first").status_code == 404
    assert create(link, "first").status_code == 302
    assert create(link, "second").status_code == 404
    assert list(Membership.objects.values_list("user__username", "role")) == [("first", "admin")]
    assert set_up_link() is None


def test_a_new_member_chooses_a_password_through_a_link_that_works_once(cli):
    link = cli("member", "reviewer1", "reviewer", "--json").json["link"]
    chosen = {"new_password1": PASSWORD, "new_password2": PASSWORD}

    assert Client().post(link, chosen).status_code == 302
    assert Client().post(link, chosen).status_code == 404
    assert sign_in("reviewer1", PASSWORD) == 302


def test_guessing_is_throttled_even_when_the_next_guess_is_right(monkeypatch):
    monkeypatch.setattr("audit.accounts.throttle._counter", lambda name, _: name.replace(" ", "_"))
    create(set_up_link(), "first")

    assert {sign_in("first", f"guess {n}") for n in range(10)} == {200}
    assert sign_in(" first ", PASSWORD) == 429
