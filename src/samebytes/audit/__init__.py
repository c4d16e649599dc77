"""`verify` and `audit`: is the logged fingerprint that of the body sent?"""
