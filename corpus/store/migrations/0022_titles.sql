-- What an admin has renamed a source to. Its messages, and their keys, stay under its first name.
CREATE TABLE source_titles (
    name  TEXT PRIMARY KEY,
    title TEXT NOT NULL
);
