"""Alembic's entry point. `Database.open` passes the connection, inside the transaction that holds the lock."""

from alembic import context

from napsi_core.records.tables import Base

context.configure(connection=context.config.attributes["connection"], target_metadata=Base.metadata)
context.run_migrations()
