"""Members and servers: who may play, and whose chips are whose."""
