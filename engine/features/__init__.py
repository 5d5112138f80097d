"""Stages that turn indicators in real units into a network's inputs."""
