"""An answer as the planner proposes it. `videoseek.citations` checks it against the record."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from videoseek.tools.action import Action, Arguments, Seconds


class ProposedCitation(Arguments):
    kind: Literal["frame", "speech", "sweep"]
    start: Seconds
    end: Seconds
    call: Annotated[str | None, BeforeValidator(lambda id: id and str(id).strip("[]"))] = Field(
        None, description="The result's id, like 2.1"
    )
    quote: str | None = Field(None, description="For speech: the exact words")
    occurs: Literal["never", "sometimes", "always"] | None = Field(
        None, description="For a sweep: how often its query held"
    )


class ProposedClaim(Arguments):
    text: str = Field(min_length=1)
    scope: Literal["moment", "whole"] = "moment"
    citations: tuple[ProposedCitation, ...] = ()


class ProposedAnswer(Action):
    """End the run. Call it alone. Give no claims if the evidence does not settle the question."""

    name = "answer"

    text: str = Field(min_length=1)
    choice: str | None = Field(None, description="The option's letter, if there are options")
    claims: tuple[ProposedClaim, ...] = ()
