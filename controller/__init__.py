"""Everything between an observation and the players: rules, referee, devices, pages and commands."""
