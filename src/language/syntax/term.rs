//! Builds expressions, with a Pratt parser for the operators.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};
use puz_base::limits;
use puz_base::source::{Diagnostic, Span};

use super::grammar::{Children, Pair, Rule};
use super::reader::{Parsed, Reader};
use super::tree::{Binder, Comparison, Name, Operator, Term, TermKind};
use crate::program::Iteration;

/// Loosest first.
static OPERATORS: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let infix = |rule| Op::infix(rule, Assoc::Left);
    PrattParser::new()
        .op(infix(Rule::or))
        .op(infix(Rule::and))
        .op(Op::prefix(Rule::not))
        .op(infix(Rule::comparison) | infix(Rule::membership))
        .op(Op::prefix(Rule::it_in))
        .op(Op::postfix(Rule::has) | Op::postfix(Rule::is_given) | Op::postfix(Rule::is_not_given))
        .op(Op::postfix(Rule::filter) | Op::postfix(Rule::drawn_filter) | Op::postfix(Rule::with))
        .op(infix(Rule::range))
        .op(infix(Rule::additive))
        .op(infix(Rule::multiplicative))
        .op(Op::prefix(Rule::negate))
        .op(Op::postfix(Rule::field) | Op::postfix(Rule::arguments) | Op::postfix(Rule::index))
});

fn node(kind: TermKind, span: Span) -> Parsed<Term> {
    let mut height = 0;
    kind.for_each_child(|child| height = height.max(child.height));
    height += if let TermKind::Iterate(_, binders, _) = &kind { binders.len() as u32 } else { 1 };
    within_limit(Term { kind, span, height, bracketed: false })
}

fn within_limit(term: Term) -> Parsed<Term> {
    if term.height as usize > limits::EXPRESSION_DEPTH {
        let limit = limits::EXPRESSION_DEPTH;
        let message = format!("this is past the limit of {limit} operations, one inside the next");
        let hint = "a long sum can be written `sum([a, b, c])`";
        return Err(Diagnostic::at(term.span, message).hint(hint));
    }
    Ok(term)
}

fn negated_if(negated: bool, term: Term) -> Parsed<Term> {
    let span = term.span;
    if negated { node(TermKind::Not(term.into()), span) } else { Ok(term) }
}

impl Reader<'_> {
    /// Reads an expression, a condition or an indented body.
    pub fn term(&self, pair: Pair) -> Parsed<Term> {
        if pair.as_rule() == Rule::block {
            let mut lines = self.values(Children::of(pair))?;
            let span = lines[0].span.to(lines[lines.len() - 1].span);
            return match lines.len() {
                1 => Ok(lines.remove(0)),
                _ => node(TermKind::And(lines), span),
            };
        }
        OPERATORS
            .map_primary(|primary| self.primary(primary))
            .map_prefix(|operator, operand| self.prefix(operator, operand?))
            .map_postfix(|operand, operator| self.postfix(operand?, operator))
            .map_infix(|left, operator, right| self.infix(left?, operator, right?))
            .parse(pair.into_inner())
    }

    /// The expressions and bodies among `children`, each with the `for` that follows it.
    pub fn values(&self, children: Children) -> Parsed<Vec<Term>> {
        let mut values: Vec<Term> = Vec::new();
        for child in children {
            match child.as_rule() {
                Rule::expression | Rule::drawn | Rule::block => values.push(self.term(child)?),
                Rule::mapping => {
                    let body = values.pop().expect("`for` follows an expression");
                    let span = body.span.to(self.span(&child));
                    let binders = self.binders(child)?;
                    values
                        .push(node(TermKind::Iterate(Iteration::Map, binders, body.into()), span)?);
                }
                _ => {}
            }
        }
        Ok(values)
    }

    /// The last expression among `children`, if there is one.
    pub fn last_value(&self, children: Children) -> Parsed<Option<Term>> {
        Ok(self.values(children)?.pop())
    }

    /// The one expression that the grammar promises among `children`.
    pub fn value(&self, children: Children) -> Parsed<Term> {
        Ok(self.last_value(children)?.expect("the grammar requires it"))
    }

    fn binders(&self, pair: Pair) -> Parsed<Vec<Binder>> {
        Children::of(pair).all(Rule::binder).map(|binder| self.binder(binder)).collect()
    }

    pub fn binder(&self, pair: Pair) -> Parsed<Binder> {
        let names = self.names(Children::of(pair.clone()));
        Ok(Binder { names, list: self.value(Children::of(pair))? })
    }

    fn first_name(&self, pair: Pair) -> Name {
        self.name(Children::of(pair).required(Rule::name))
    }

    fn primary(&self, pair: Pair) -> Parsed<Term> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::name => TermKind::Name(Name { text: pair.as_str().into(), span }),
            Rule::number => TermKind::Number(self.number(&pair)?),
            Rule::text => TermKind::Text(self.text(pair).text),
            Rule::truth => TermKind::Truth(pair.as_str() == "true"),
            Rule::cell => {
                let cell = self.cell(&pair)?;
                TermKind::Cell(cell.row as i64, cell.column as i64)
            }
            Rule::list => TermKind::List(self.values(Children::of(pair))?),
            Rule::bracket => {
                return Ok(Term { span, bracketed: true, ..self.value(Children::of(pair))? });
            }
            _ => self.compound(pair, span)?,
        };
        node(kind, span)
    }

    /// An expression that starts with `let`, `if` or a quantifier.
    fn compound(&self, pair: Pair, span: Span) -> Parsed<TermKind> {
        let values = || self.values(Children::of(pair.clone()));
        Ok(match Children::of(pair.clone()).next().map_or("", |word| word.as_str()) {
            "let" => {
                let parts = values()?.try_into().expect("a value and a body");
                TermKind::Let(self.first_name(pair), parts)
            }
            "if" => match values()?.try_into() {
                Ok(parts) => TermKind::If(parts),
                Err(parts) => TermKind::Implies(parts.try_into().expect("a condition and a body")),
            },
            word => self.quantified(word, pair, span)?,
        })
    }

    fn quantified(&self, word: &str, pair: Pair, span: Span) -> Parsed<TermKind> {
        let binders = self.binders(pair.clone())?;
        let mut body = self.value(Children::of(pair))?;
        if word == "no" {
            body = node(TermKind::Not(body.into()), span)?;
        }
        let how = if word == "some" { Iteration::Some } else { Iteration::Every };
        Ok(TermKind::Iterate(how, binders, body.into()))
    }

    fn prefix(&self, operator: Pair, operand: Term) -> Parsed<Term> {
        let at = self.span(&operator);
        let span = at.to(operand.span);
        let kind = match operator.as_rule() {
            Rule::not => TermKind::Not(operand.into()),
            Rule::negate => TermKind::Negate(operand.into()),
            _ => {
                let item = node(TermKind::Name(Name { text: "it".into(), span: at }), at)?;
                TermKind::Binary(Operator::In, [item, operand].into())
            }
        };
        node(kind, span)
    }

    fn postfix(&self, operand: Term, operator: Pair) -> Parsed<Term> {
        let at = self.span(&operator);
        let span = operand.span.to(at);
        let words = operator.as_str();
        let kind = match operator.as_rule() {
            Rule::field => TermKind::Field(operand.into(), self.first_name(operator)),
            Rule::has => TermKind::Has(operand.into(), self.first_name(operator)),
            Rule::with => {
                let wanted = !words.starts_with("without");
                TermKind::With(operand.into(), self.first_name(operator), wanted)
            }
            rule @ (Rule::is_given | Rule::is_not_given) => {
                let given = node(TermKind::IsGiven(operand.into()), span)?;
                return negated_if(rule == Rule::is_not_given, given);
            }
            Rule::filter | Rule::drawn_filter => {
                let how =
                    if words.starts_with("where") { Iteration::Where } else { Iteration::While };
                let condition = self.term(Children::of(operator).last().expect("a condition"))?;
                TermKind::Filter(how, [operand, condition].into())
            }
            _ => self.bracket_after(operand, operator, at)?,
        };
        node(kind, span)
    }

    /// A call or an index.
    fn bracket_after(&self, operand: Term, bracket: Pair, at: Span) -> Parsed<TermKind> {
        if operand.span.end != at.start {
            let gap = &self.source[operand.span.end as usize..at.start as usize];
            let hint = match gap.contains('\n') {
                true => super::complaint::SEVERAL_CONDITIONS,
                false => "for a call or a position in a list, leave no space before the bracket",
            };
            return Err(Diagnostic::at(at, "expected an operator before this bracket").hint(hint));
        }
        if bracket.as_rule() == Rule::index {
            let position = self.value(Children::of(bracket))?;
            return Ok(TermKind::Binary(Operator::Index, [operand, position].into()));
        }
        let hint = match operand.kind {
            TermKind::Name(name) if !operand.bracketed => {
                return Ok(TermKind::Call(name, self.values(Children::of(bracket))?));
            }
            TermKind::Field(_, name) => format!("write `{}(…)`, with no dot before it", name.text),
            _ => "to multiply, write `*`".into(),
        };
        Err(Diagnostic::at(at, "only a name can be called").hint(hint))
    }

    fn infix(&self, mut left: Term, operator: Pair, right: Term) -> Parsed<Term> {
        let span = left.span.to(right.span);
        let (rule, sign) = (operator.as_rule(), operator.as_str());
        let refuse = |message: &str, hint: &str| {
            Err(Diagnostic::at(self.span(&operator), message).hint(hint))
        };
        // Chains grow in place, so that their length costs no depth.
        let height = left.height.max(right.height + 1);
        match (&mut left.kind, rule) {
            _ if left.bracketed => {}
            (TermKind::And(terms), Rule::and) | (TermKind::Or(terms), Rule::or) => {
                terms.push(right);
                return within_limit(Term { span, height, ..left });
            }
            (TermKind::Compare(_, signs), Rule::comparison)
                if sign == "!=" && signs.contains(&Comparison::NotEqual) =>
            {
                let hint = "to say that all differ, write `distinct([a, b, c])`";
                return refuse("`!=` can't be chained", hint);
            }
            (TermKind::Compare(terms, signs), Rule::comparison) => {
                terms.push(right);
                signs.push(comparison(sign));
                return within_limit(Term { span, height, ..left });
            }
            (TermKind::With(..), Rule::additive) => {
                let hint = "put each list in brackets: `(cells with a) + (cells with b)`";
                return refuse("it is unclear how far `with` reaches here", hint);
            }
            _ => {}
        }
        let binary = match (rule, sign) {
            (Rule::and, _) => return node(TermKind::And(vec![left, right]), span),
            (Rule::or, _) => return node(TermKind::Or(vec![left, right]), span),
            (Rule::comparison, _) => {
                return node(TermKind::Compare(vec![left, right], vec![comparison(sign)]), span);
            }
            (Rule::membership, _) => Operator::In,
            (Rule::range, _) => Operator::Range,
            (_, "+") => Operator::Add,
            (_, "-") => Operator::Subtract,
            (_, "/") => Operator::Divide,
            (_, "%") => Operator::Remainder,
            _ => Operator::Multiply,
        };
        negated_if(
            sign.starts_with("not"),
            node(TermKind::Binary(binary, [left, right].into()), span)?,
        )
    }
}

fn comparison(sign: &str) -> Comparison {
    match sign {
        "==" => Comparison::Equal,
        "!=" => Comparison::NotEqual,
        "<" => Comparison::Less,
        "<=" => Comparison::AtMost,
        ">" => Comparison::Greater,
        _ => Comparison::AtLeast,
    }
}
