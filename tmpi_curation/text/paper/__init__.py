"""The linguistic features and the regressors of Bhatnagar, Zouaq and Desmarais, sections 4.2, 4.3 and 5.3."""
