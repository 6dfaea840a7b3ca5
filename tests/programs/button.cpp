/* A Qt program with one button, in the lower right of the screen. */
#include <QApplication>
#include <QPushButton>

int main(int argc, char **argv) {
    QApplication application(argc, argv);
    QWidget window;
    window.setStyleSheet("background: #0000ff; border: none");
    QPushButton button(&window);
    button.setGeometry(600, 380, 60, 60);
    QObject::connect(&button, &QPushButton::clicked, &application, &QApplication::quit);
    window.showFullScreen();
    return application.exec();
}
