"""Edits. Each takes a document and gives another, and leaves the first as it was.

So an edit that fails changes nothing, and one edit can be made of several others.
"""
