from domain.testing.variation import OwnDice

VARIATIONS = [OwnDice("cup", reveals={"liars.called"})]
