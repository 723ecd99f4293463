"""The words that CAIN's community plays with."""

from domain.kernel.wording import Wording, phrases

# An anomaly's power is a domain. These are the commands and events in which a power is the anomaly's.
_OF_THE_ANOMALY = ("prepare", "reveal", "revealed", "secret_shared", "finding_corrected", "secret_reworded")

COMMUNITY = Wording(
    "community",
    "the community's words",
    "exorcist, sin, blasphemy, talisman, psyche burst and Divine Agony",
    phrases(
        {
            "executioner": "exorcist",
            "executioners": "exorcists",
            "anomaly": "sin",
            "anomalies": "sins",
            "strain": "sin",
            "power": "blasphemy",
            "powers": "blasphemies",
            "tag": "talisman",
            "tags": "talismans",
            "mental": "psyche",
            "Extreme Agony": "Divine Agony",
            "anomaly's power": "sin's domain",
            "anomalies' powers": "sins' domains",
        }
    ),
    {f"cain.{name}": phrases({"power": "domain", "powers": "domains"}) for name in _OF_THE_ANOMALY},
)
