"""What a key may choose, what it will cost, and what it has spent."""

from ninja import Router

from audit.api.access import ApiRequest
from audit.api.schemas import Scope
from audit.runs.lookup import find_video
from audit.runs.offers import ProfileOffer, modes_for, profiles_for
from audit.runs.outages import resume_profile
from audit.runs.quotes import Quote, quote
from audit.runs.spending import Spending, spending_of
from videoseek.modes import Mode

router = Router(tags=["tiers"])


@router.get("/modes", response=list[Mode])
def list_modes(request: ApiRequest) -> list[Mode]:
    return modes_for(request.auth)


@router.get("/profiles", response=list[ProfileOffer])
def list_profiles(request: ApiRequest) -> list[ProfileOffer]:
    return profiles_for(request.auth)


@router.post("/profiles/{name}/resume", response=list[ProfileOffer])
def resume(request: ApiRequest, name: str) -> list[ProfileOffer]:
    """Once its key or quota is mended, let the runs that wait for it go on."""
    resume_profile(request.auth, name)
    return profiles_for(request.auth)


@router.post("/quotes", response=Quote)
def get_quote(request: ApiRequest, body: Scope) -> Quote:
    """The ceilings that a run with these fields would get, and what to expect of it."""
    video = find_video(request.auth, body.video)
    return quote(request.auth, video, body.terms(), start=body.start, end=body.end)


@router.get("/usage", response=Spending)
def get_usage(request: ApiRequest) -> Spending:
    """This key's month. Failed attempts count."""
    assert request.auth.key
    return spending_of(request.auth.key)
