"""The text of a post: written from a template, made harmless, and cut to fit."""
