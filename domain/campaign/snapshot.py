"""A folded campaign as bytes, so that a long one need not be folded from its first event."""

from msgspec import json

from domain.campaign.state import Campaign

packed_campaign = json.Encoder().encode
unpacked_campaign = json.Decoder(Campaign).decode
