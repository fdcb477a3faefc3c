"""The lab: experiments that a person and their agent run together, through one registry of tools."""
