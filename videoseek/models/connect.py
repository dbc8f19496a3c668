"""From a profile to a model. Each kind imports its libraries only when a run uses it."""

from videoseek.content import ContentStore
from videoseek.models.profiles import Profile
from videoseek.models.protocol import Model
from videoseek.progress import Progress


def connect(profile: Profile, content: ContentStore, progress: Progress) -> Model:
    if profile.is_hosted:
        from videoseek.models.hosted.model import HostedModel

        return HostedModel(profile, content)
    from videoseek.models.in_process import InProcessModel

    return InProcessModel(content, progress)
