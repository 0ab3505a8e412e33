"""Which way is a face turned?"""
