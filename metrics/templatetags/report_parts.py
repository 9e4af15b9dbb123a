from django import template
from django.utils.safestring import SafeString, mark_safe

from scoring.presentation import rendering
from scoring.presentation.parts import Banner, Card, Stat

register = template.Library()


@register.filter
def html(part: Card | Stat | Banner) -> SafeString:
    if isinstance(part, Card):
        return mark_safe(rendering.card_html(part))
    if isinstance(part, Stat):
        return mark_safe(rendering.stat_html(part))
    return mark_safe(rendering.banner_html(part))


register.filter(rendering.anchor)
