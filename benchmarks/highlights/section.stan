// The paper's a+d+h model for one section. Non-centred and vectorised, so that Stan is timed at its best.
data {
  int<lower=1> answers;
  int<lower=1> students;
  int<lower=1> questions;
  array[answers] int<lower=1, upper=students> student;
  array[answers] int<lower=1, upper=questions> question;
  array[answers] int<lower=0, upper=1> correct;
  matrix[answers, 4] hms;
  matrix[answers, 4] nhms;
}
parameters {
  vector<lower=0>[4] scale;
  vector[students] ability;
  vector[questions] difficulty;
  matrix[questions, 4] alpha;
  matrix[questions, 4] beta;
}
model {
  scale ~ normal(0, 2.5);
  ability ~ std_normal();
  difficulty ~ std_normal();
  to_vector(alpha) ~ std_normal();
  to_vector(beta) ~ std_normal();
  correct ~ bernoulli_logit(scale[1] * ability[student] - scale[2] * difficulty[question]
                            + scale[3] * rows_dot_product(alpha[question], hms)
                            + scale[4] * rows_dot_product(beta[question], nhms));
}
