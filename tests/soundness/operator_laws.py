"""Laws of the operators, many of them true only under conditions. The holes are those of `generation`."""

LAWS = r"""
\lambda_{\max}(<M> + <N>) \le \lambda_{\max}(<M>) + \lambda_{\max}(<N>) ; \lambda_{\min}(<M>) \ge 0
\lambda_i(<M>) > 0 ; \lambda_i(<a> <M> + <b> I) = <a> \lambda_i(<M>) + <b> ; \lambda_i(<M> <N>) = \lambda_i(<N> <M>)
\lambda_{\max}(<M>^{-1}) \lambda_{\min}(<M>) = 1 ; \lambda_i(<M>^2) = \lambda_i(<M>)^2 ; <M> \preceq \lambda_1(<M>) I
<u>^T <M> <u> \le \lambda_{\max}(<M>) <u>^T <u> ; \lambda_i(<M> + <N>) \ge \lambda_i(<M>)
\lambda_{\min}(<X>^T <X>) = \lambda_{\min}(<X> <X>^T) ; \lambda_{\max}(<X>^T <Y>) = \lambda_{\max}(<Y> <X>^T)
\lambda_{\max}(<u> <v>^T) = <v>^T <u> ; \lambda_i(<N>^T <M> <N>) = \lambda_i(<M>) ; \lambda_1(<M>) \ge \lambda_2(<M>)
\sum_{i=1}^p \lambda_i(<M>)^2 = \operatorname{tr}(<M>^T <M>) ; \prod_{i=1}^p (<a> + \lambda_i(<M>)) = \det(<a> I + <M>)
\sum_{i=1}^p \log \lambda_i(<M>) = \log \det(<M>) ; \lambda_{\max}(<M>) \le \operatorname{tr}(<M>)
\max_x \frac{x^T <M> x}{x^T <N> x} = \lambda_{\max}(<N>^{-1} <M>) ; \min_{x: x^T x = 1} x^T <M> x = \lambda_{\min}(<M>)
\lambda_{\min}(<M>) > 0 \implies <M> \succ 0 ; \lambda_{\max}(<X>^T <M> <X>) \le \lambda_{\max}(<M>)
\operatorname{rank}(<M> <X>) = \operatorname{rank}(<X>) ; \operatorname{rank}(<M>) = \operatorname{tr}(<M>)
\operatorname{rank}(<a> <M>) = \operatorname{rank}(<M>) ; \operatorname{rank}(<a> <M>) \le \operatorname{rank}(<a>)
\operatorname{rank}(<X>^T <M> <X>) = \operatorname{rank}(<X>) ; \operatorname{rank}(<M>) = p
\operatorname{rank}(<M>) \le 1 ; \operatorname{rank}(<M> + <N>) \le \operatorname{rank}(<M>) + 1
\operatorname{rank}(\sum_{g=1}^G <r> z_g (z_g - <u>)^T) \le G - 1 ; \operatorname{rank}(<M> <N>) \le q
\arg\min_x (x^T <M> x - 2 <u>^T x) = <M>^{-1} <u> ; \arg\min_a (a - <a>)^2 <b> = <a>
\arg\max_x \frac{(x^T <u>)^2}{x^T <M> x} \propto <M>^{-1} <u>
(<M> <X>)^{+} = <X>^{+} <M>^{+} ; <X>^{+} <X> = I ; <M>^{+} <M> = <M> <M>^{+} ; <M>^{+} \succeq 0 ; <M>^{+} = <M>
(<a> <X>)^{+} = <a> <X>^{+} ; <u>^{+} <u> = 1 ; (<M>^2)^{+} = (<M>^{+})^2 ; I - <M> <N>^{+} \succeq 0
\operatorname{adj}(<M>) <N> = \det(<M>) I
\operatorname{adj}(<M> <N>) = \operatorname{adj}(<N>) \operatorname{adj}(<M>)
\nabla_A \det(A <M>) = \operatorname{adj}(A <M>)^T <M>^T ; \operatorname{adj}(<M>)^T = \operatorname{adj}(<M>)
<M> \circ <N> \succeq 0 ; (<M> \circ <N>)^T = <N> \circ <M>
(<M> \circ <N>) <u> = <M> \operatorname{diag}(<u>) \mathbf{1}
\operatorname{diag}(<u>) <M> = <M> \operatorname{diag}(<u>) ; \operatorname{diag}(<u> \circ <v>) \succeq 0
\operatorname{diag}(\operatorname{diag}(<M>)) \succ 0 ; \det(\operatorname{diag}(<u>)) = \prod_{i=1}^p (<v>)_i
\operatorname{diag}(<u>)^{-1} <v> = \mathbf{1} ; \mathbf{1}^T <u> \ge (<u>)_i ; \delta_{ij} (<M>)_{ij} = (<M>)_{ii}
\delta_{ij} (<u>)_i (<v>)_j = \delta_{ij} (<u> \circ <v>)_j ; 1\{<a> = <b>\} <a> = 1\{<a> \le <b>\} <b>
1\{<a> > 0\} + 1\{<b> \le 0\} = 1 ; \sum_{g=1}^G 1\{<r> = <s>\} \le G - 1 ; 1\{<a> \ne 0\} <a> = <a>
\frac{\partial}{\partial x^T} (<M> <u>) = <M> ; \nabla_x^2 (<u>^T <M> <v>) = <M> + <M>^T ; \nabla_x^2 <a> \succeq 0
\frac{\partial}{\partial x_i} <u>^T <v> = (<v>)_i ; \nabla_x <u>^T (<v> \circ x) = <u> \circ <v>
<M> \otimes <N> = <N> \otimes <M> ; <M> \otimes <N> \succ 0 ; <u> \otimes <v>^T = <v> <u>^T
(<M> \otimes <N>) (<u> \otimes <v>) = (<M> <u>) \otimes (<N> <v>) ; (<M> \otimes <N>)^T = <M> \otimes <N>
\operatorname{vec}(<M> <N> <P>) = (<P> \otimes <M>) \operatorname{vec}(<N>) ; \det(<M> \otimes <N>) \ge 0
\operatorname{vec}(<M>)^T \operatorname{vec}(<N>) = \operatorname{tr}(<M> <N>) ; (<a> \otimes <u>) = <u> \otimes <b>
\operatorname{tr}(<M> \otimes <N>) = \operatorname{tr}(<M>)^2 ; (<M> \otimes <N>)^{-1} = <M>^{-1} \otimes <N>^{-1}
\|<u>\|_\infty \le \|<v>\|_2 ; \|<u>\|_1 \ge \mathbf{1}^T <v> ; \|<M>\|_2 = \lambda_{\max}(<M>)
\|<M>\|_1 = \|<M>\|_\infty
\|<M> <u>\| \le \|<M>\|_2 \|<v>\| ; \|<M> <X>\|_2 = \|<X>\|_2 ; \|<a> <u>\|_1 = <a> \|<u>\|_1 ; \|<X>\|_2 \le \|<Y>\|_F
\Phi(<a>) + \Phi(-<b>) = 1 ; \Phi(<a>) < \Phi(<b>) ; \Phi(<a>) \le \frac{1}{2} ; 2 \Phi(<a>) \le \exp(-<a>^2 / 2)
\Gamma(<a> + 1) = <a> \Gamma(<b>) ; \Gamma(<a>) > 0 ; \Gamma(<k> + 2) = <k> (<k> + 1) \Gamma(<k>)
\operatorname{Var}(h^T <M> h) = 2 \operatorname{tr}(<M> \Sigma <M> \Sigma) + 4 \mu^T <M> \Sigma <M> \mu
\operatorname{E}[(<u>^T (h - \mu))^4] = 3 (<u>^T \Sigma <u>)^2 ; \operatorname{E}[(<u>^T (h - \mu))^3] = 0
\operatorname{E}[\exp(<u>^T h)] = \exp(<u>^T \mu + <u>^T \Sigma <u> / 2) ; \operatorname{Cov}(h_g^T h_g, h_k) = 0
\operatorname{E}[h \exp(<u>^T (h - \mu))] = (\mu + \Sigma <v>) \exp(<u>^T \Sigma <u> / 2)
\Pr(<u>^T h > <u>^T \mu) = \frac{1}{2} ; \Pr(<u>^T h > <a>) + \Pr(<u>^T h < <a>) = 1 ; \Pr(<u>^T h \ge <a>) < 1
\operatorname{Var}(h \mid <M> h) = 0 ; \operatorname{E}[h \mid <M> h + h_1] = \mu ; \operatorname{E}[h \mid <M> h] = h
\Pr(<a> < <u>^T h < <b>) > 0 ; \Pr(|<u>^T h| \le <a>) + \Pr(|<u>^T h| > <a>) = 1
\int \exp(-<a> a^2) \, da = \sqrt{\pi / <a>} ; \int \mathcal{N}(x \mid <u>, <M>) x \, dx = <u>
\int \exp(-x^T <M> x / 2) \, dx = \sqrt{(2 \pi)^p / \det(<M>)} ; \int <b> \exp(-a^2) \, da = <b> \sqrt{\pi}
""".replace("\n", " ; ").split(" ; ")[1:-1]

# More compound terms for some sorts of hole.
COMPOUND = {
    "abcd": r"\lambda_{\max}(<M>) ; \operatorname{rank}(<M>) ; \Phi(<a>) ; \|<u>\|_\infty ; 1\{<a> > 0\}",
    "uvw": r"<u> \circ <v> ; \operatorname{diag}(<M>)",
    "MNP": r"<M>^{+} ; \operatorname{adj}(<M>) ; \operatorname{diag}(<u>) ; <M> \circ <N> ; <X> <X>^{+}",
}
NAMES = [r"let h: normal(\mu, \Sigma)", r"let h_g: normal(\mu, \Sigma) for g in 1..G"]
