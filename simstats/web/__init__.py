"""The local page: a patience table and a rule lab. Its scripts only draw what these modules say."""
