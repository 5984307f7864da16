"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("telegram_id", sa.LargeBinary(), nullable=False),
        sa.Column("name", sa.LargeBinary(), nullable=False),
        sa.Column("seen_at", sa.DateTime(), nullable=False),
        sa.Column("terms_version", sa.Integer(), nullable=False),
        sa.Column("agreed_at", sa.DateTime()),
        sa.Column("research_version", sa.Integer(), nullable=False),
        sa.Column("research_at", sa.DateTime()),
        sa.Column("remind_at", sa.DateTime()),
        sa.Column("invite", sa.LargeBinary()),
        sa.Column("choice_id", sa.Integer()),
        sa.Column("choice_until", sa.DateTime()),
        sa.Column("held_command", sa.LargeBinary()),
        sa.Column("awaiting", sa.String()),
        sa.Column("awaiting_until", sa.DateTime()),
        sa.Column("flood_told_at", sa.DateTime()),
        sa.PrimaryKeyConstraint("id", name="pk_accounts"),
        sa.UniqueConstraint("invite", name="uq_accounts_invite"),
        sa.UniqueConstraint("telegram_id", name="uq_accounts_telegram_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_accounts_agreed_at", "accounts", ["agreed_at"])
    op.create_index("ix_accounts_remind_at", "accounts", ["remind_at"])
    op.create_index("ix_accounts_seen_at", "accounts", ["seen_at"])
    op.create_table(
        "inbox",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("received_at", sa.DateTime(), nullable=False),
        sa.Column("handled", sa.Boolean(), nullable=False),
        sa.Column("body", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("id", name="pk_inbox"),
        sa.UniqueConstraint("key", name="uq_inbox_key"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_inbox_handled", "inbox", ["handled"])
    op.create_index("ix_inbox_received_at", "inbox", ["received_at"])
    op.create_table(
        "key_check",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("phrase", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_key_check"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "models",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("version", sa.String(), nullable=False),
        sa.Column("retake_sigma", sa.Double(), nullable=False),
        sa.Column("loaded_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_models"),
        sa.UniqueConstraint("version", name="uq_models_version"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "subjects",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("owner_id", sa.Integer(), nullable=False),
        sa.Column("code", sa.LargeBinary()),
        sa.Column("pseudonym", sa.String(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("warning", sa.Boolean(), nullable=False),
        sa.Column("unreviewed", sa.Boolean(), nullable=False),
        sa.Column("worsening", sa.Boolean(), nullable=False),
        sa.Column("last_visit_at", sa.DateTime()),
        sa.ForeignKeyConstraint(["owner_id"], ["accounts.id"], name="fk_subjects_owner_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_subjects"),
        sa.UniqueConstraint("owner_id", "code", name="uq_subjects_owner_id_code"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "outbox",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("chat_id", sa.LargeBinary(), nullable=False),
        sa.Column("account_id", sa.Integer()),
        sa.Column("subject_id", sa.Integer()),
        sa.Column("ready", sa.Boolean(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_outbox_account_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["subject_id"], ["subjects.id"], name="fk_outbox_subject_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_outbox"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_outbox_account_id", "outbox", ["account_id"])
    op.create_index("ix_outbox_subject_id", "outbox", ["subject_id"])
    op.create_table(
        "treatments",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("subject_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.LargeBinary(), nullable=False),
        sa.Column("day", sa.Date()),
        sa.Column("stopped", sa.Boolean(), nullable=False),
        sa.Column("recorded_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["subject_id"], ["subjects.id"], name="fk_treatments_subject_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_treatments"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_treatments_recorded_at", "treatments", ["recorded_at"])
    op.create_index("ix_treatments_subject_id", "treatments", ["subject_id"])
    op.create_table(
        "visits",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("subject_id", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("backdated", sa.Boolean(), nullable=False),
        sa.Column("baseline", sa.Boolean(), nullable=False),
        sa.Column("announced", sa.Boolean(), nullable=False),
        sa.Column("warning", sa.Boolean(), nullable=False),
        sa.Column("reviewed", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["subject_id"], ["subjects.id"], name="fk_visits_subject_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_visits"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_visits_subject_id_at", "visits", ["subject_id", "at"])
    op.create_table(
        "grants",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("subject_id", sa.Integer(), nullable=False),
        sa.Column("visit_id", sa.Integer()),
        sa.Column("viewer_id", sa.Integer()),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("token", sa.LargeBinary()),
        sa.Column("expires_at", sa.DateTime()),
        sa.Column("invited", sa.Boolean(), nullable=False),
        sa.Column("allowed_at", sa.DateTime()),
        sa.Column("photos_asked_at", sa.DateTime()),
        sa.ForeignKeyConstraint(["subject_id"], ["subjects.id"], name="fk_grants_subject_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["viewer_id"], ["accounts.id"], name="fk_grants_viewer_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["visit_id"], ["visits.id"], name="fk_grants_visit_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_grants"),
        sa.UniqueConstraint("token", name="uq_grants_token"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_grants_expires_at", "grants", ["expires_at"])
    op.create_index("ix_grants_subject_id", "grants", ["subject_id"])
    op.create_index("ix_grants_viewer_id", "grants", ["viewer_id"])
    op.create_index("ix_grants_visit_id", "grants", ["visit_id"])
    op.create_table(
        "photos",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("subject_id", sa.Integer()),
        sa.Column("visit_id", sa.Integer()),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("problem", sa.String(16)),
        sa.Column("problem_detail", sa.LargeBinary()),
        sa.Column("discard_at", sa.DateTime()),
        sa.Column("score_only", sa.Boolean(), nullable=False),
        sa.Column("delay_told", sa.Boolean(), nullable=False),
        sa.Column("message_id", sa.Integer(), nullable=False),
        sa.Column("picture_message_id", sa.Integer()),
        sa.Column("album", sa.String()),
        sa.Column("file_id", sa.LargeBinary()),
        sa.Column("fingerprint", sa.LargeBinary()),
        sa.Column("sent_at", sa.DateTime(), nullable=False),
        sa.Column("received_at", sa.DateTime(), nullable=False),
        sa.Column("scored_at", sa.DateTime()),
        sa.Column("days", sa.JSON()),
        sa.Column("camera_dated", sa.Boolean(), nullable=False),
        sa.Column("caption_hand", sa.String(16)),
        sa.Column("caption_fingers", sa.JSON(), nullable=False),
        sa.Column("named_by_order", sa.Boolean(), nullable=False),
        sa.Column("width", sa.Integer()),
        sa.Column("model", sa.String()),
        sa.Column("rescoring_failed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_photos_account_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["subject_id"], ["subjects.id"], name="fk_photos_subject_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["visit_id"], ["visits.id"], name="fk_photos_visit_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_photos"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_photos_account_id_fingerprint", "photos", ["account_id", "fingerprint"])
    op.create_index("ix_photos_account_id_received_at", "photos", ["account_id", "received_at"])
    op.create_index("ix_photos_discard_at", "photos", ["discard_at"])
    op.create_index("ix_photos_model", "photos", ["model"])
    op.create_index("ix_photos_received_at", "photos", ["received_at"])
    op.create_index("ix_photos_state", "photos", ["state"])
    op.create_index("ix_photos_subject_id", "photos", ["subject_id"])
    op.create_index("ix_photos_visit_id", "photos", ["visit_id"])
    op.create_table(
        "reviews",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("visit_id", sa.Integer(), nullable=False),
        sa.Column("reviewer_id", sa.Integer()),
        sa.Column("reviewer", sa.LargeBinary(), nullable=False),
        sa.Column("note", sa.LargeBinary(), nullable=False),
        sa.Column("signed_at", sa.DateTime()),
        sa.ForeignKeyConstraint(["reviewer_id"], ["accounts.id"], name="fk_reviews_reviewer_id", ondelete="SET NULL"),
        sa.ForeignKeyConstraint(["visit_id"], ["visits.id"], name="fk_reviews_visit_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_reviews"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_reviews_reviewer_id", "reviews", ["reviewer_id"])
    op.create_index("ix_reviews_visit_id", "reviews", ["visit_id"])
    op.create_table(
        "jobs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("photo_id", sa.Integer()),
        sa.Column("subject_id", sa.Integer()),
        sa.Column("reply_id", sa.Integer()),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("leased_until", sa.DateTime()),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name="fk_jobs_account_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["photo_id"], ["photos.id"], name="fk_jobs_photo_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["reply_id"], ["outbox.id"], name="fk_jobs_reply_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["subject_id"], ["subjects.id"], name="fk_jobs_subject_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_jobs"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_jobs_account_id", "jobs", ["account_id"])
    op.create_index("ix_jobs_photo_id", "jobs", ["photo_id"])
    op.create_index("ix_jobs_reply_id", "jobs", ["reply_id"])
    op.create_index("ix_jobs_subject_id", "jobs", ["subject_id"])
    op.create_table(
        "looks",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("grant_id", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["grant_id"], ["grants.id"], name="fk_looks_grant_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_looks"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_looks_grant_id", "looks", ["grant_id"])
    op.create_table(
        "nails",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("photo_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("x", sa.Double(), nullable=False),
        sa.Column("y", sa.Double(), nullable=False),
        sa.Column("width", sa.Double(), nullable=False),
        sa.Column("length", sa.Double(), nullable=False),
        sa.Column("tip_deg", sa.Double(), nullable=False),
        sa.Column("hand", sa.String(16)),
        sa.Column("finger", sa.String(16)),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("pigment", sa.Boolean(), nullable=False),
        sa.Column("pits_visible", sa.Boolean(), nullable=False),
        sa.Column("dropped", sa.Boolean(), nullable=False),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.Column("replaced", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["photo_id"], ["photos.id"], name="fk_nails_photo_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_nails"),
        sa.UniqueConstraint("photo_id", "number", name="uq_nails_photo_id_number"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "pictures",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("photo_id", sa.Integer()),
        sa.Column("reply_id", sa.Integer()),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["photo_id"], ["photos.id"], name="fk_pictures_photo_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["reply_id"], ["outbox.id"], name="fk_pictures_reply_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_pictures"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_pictures_photo_id", "pictures", ["photo_id"])
    op.create_index("ix_pictures_reply_id", "pictures", ["reply_id"])
    op.create_table(
        "scores",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("nail_id", sa.Integer(), nullable=False),
        sa.Column("review_id", sa.Integer()),
        sa.Column("model", sa.String()),
        sa.Column("matrix", sa.String()),
        sa.Column("bed", sa.String()),
        sa.Column("low", sa.Integer()),
        sa.Column("high", sa.Integer()),
        sa.ForeignKeyConstraint(["nail_id"], ["nails.id"], name="fk_scores_nail_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["review_id"], ["reviews.id"], name="fk_scores_review_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_scores"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_scores_nail_id", "scores", ["nail_id"])
    op.create_index("ix_scores_review_id", "scores", ["review_id"])
