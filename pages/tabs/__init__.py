"""The tabs that every study has."""
