"""Everything that changes a record, one function each.

An action checks the actor's right, makes the change, settles what follows from it, and records what happened.
"""
