"""Each user's folder of publications, with their marks and corrections."""
