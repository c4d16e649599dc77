module adapter

go 1.26
