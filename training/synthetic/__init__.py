"""Invented pages whose every token carries its label."""
